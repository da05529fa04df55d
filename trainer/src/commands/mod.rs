//! The subcommands and their flags.

mod bench;
mod check;
mod check_text;
mod eval;
mod export;
mod predict;
mod train;

use std::process::ExitCode;

use anyhow::Result;
use eyelevel_core::Sensitivity;

/// Shows where a draft talks down to vulnerable people, and trains the models that find it
#[derive(clap::Parser)]
#[command(name = "eyelevel", version)]
pub enum Cli {
    Check(check::Check),
    Train(train::Train),
    Export(export::Export),
    Eval(eval::Eval),
    Predict(predict::Predict),
    #[command(subcommand, hide = true)]
    Bench(bench::Bench),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Check(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Export(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Bench(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Eval(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Predict(command) => command.run().map(|()| ExitCode::SUCCESS),
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
struct SensitivityArgs {
    /// How readily paragraphs are flagged
    #[arg(long, default_value = "normal", value_name = "low|normal|high")]
    sensitivity: Sensitivity,
}
