//! The subcommands and their flags.

mod augment;
mod bench;
mod check;
mod distill;
mod eval;
mod export;
mod predict;
mod score;
mod serve;
mod train;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use eyelevel_core::Sensitivity;

use crate::corpus::Corpus;
use crate::evaluation::{Choice, Ensemble};
use crate::teacher::{Part, Teacher, Weighting};
use crate::terminal;

const EXAMPLES: &str = "Examples:
  eyelevel check draft.docx
  eyelevel serve
  eyelevel train newsroom.toml --data labels.csv --out run

`eyelevel COMMAND --help` has more.";

/// Shows where a draft talks down to vulnerable people, and trains the models that find it
#[derive(clap::Parser)]
#[command(name = "eyelevel", version, after_help = EXAMPLES)]
pub enum Cli {
    Check(check::Check),
    Serve(serve::Serve),
    #[command(
        after_help = "Examples:\n  eyelevel train newsroom.toml --data labels.csv --out run\n  eyelevel train umass-1.toml --data dpm --out runs --member mpnet-labels --device cuda"
    )]
    Train(train::Train),
    #[command(
        after_help = "Examples:\n  eyelevel augment --data dpm --out extra/backtranslation.jsonl"
    )]
    Augment(augment::Augment),
    #[command(after_help = "Examples:\n  eyelevel score runs --data dpm --out scores")]
    Score(score::Score),
    #[command(
        after_help = "Examples:\n  eyelevel distill release.toml --data dpm --extra extra --out run"
    )]
    Distill(distill::Distill),
    #[command(
        after_help = "Examples:\n  eyelevel export run --data labels.csv --out bundle --name our-model"
    )]
    Export(export::Export),
    #[command(
        after_help = "Examples:\n  eyelevel eval --data labels.csv --model bundle\n  eyelevel eval --data dpm --scores scores --html report.html"
    )]
    Eval(eval::Eval),
    #[command(
        after_help = "Examples:\n  eyelevel predict --data dpm --split test --out submission"
    )]
    Predict(predict::Predict),
    /// Print a script that completes commands and flags in your shell
    #[command(
        after_help = "Examples:\n  eyelevel completions bash > ~/.local/share/bash-completion/completions/eyelevel"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(subcommand, hide = true)]
    Bench(bench::Bench),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Check(command) => command.run(),
            Self::Serve(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "eyelevel", &mut script);
                terminal::print(|out| out.write_all(&script)).map(|()| ExitCode::SUCCESS)
            }
            Self::Train(command) => command.run(),
            Self::Distill(command) => command.run(),
            Self::Export(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Augment(command) => command.run().map(|()| ExitCode::SUCCESS),
            Self::Score(command) => command.run().map(|()| ExitCode::SUCCESS),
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

#[derive(clap::Args)]
struct SavedScores {
    /// Folders written by `score`, whose members are averaged, in place of a bundle
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["model", "sensitivity"])]
    scores: Vec<PathBuf>,
    /// How thresholds for saved scores are chosen on validation
    #[arg(long, value_enum, default_value = "middle", requires = "scores")]
    threshold: Choice,
    /// How the members of saved scores are weighted
    #[arg(long, value_enum, default_value = "equal", requires = "scores")]
    weights: Weighting,
}

impl SavedScores {
    fn ensemble(&self, folders: &[PathBuf], corpus: &Corpus, part: Part) -> Result<Ensemble> {
        Ensemble::new(Teacher::find_all(folders)?, corpus, part, self.weights, self.threshold)
    }
}
