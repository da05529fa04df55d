//! The subcommands and their flags.

mod augment;
mod bench;
mod check;
mod check_text;
mod distill;
mod eval;
mod export;
mod predict;
mod score;
mod train;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use eyelevel_core::Sensitivity;

use crate::corpus::Corpus;
use crate::evaluation::{Choice, Ensemble};
use crate::teacher::{Part, Teacher, Weighting};

/// Shows where a draft talks down to vulnerable people, and trains the models that find it
#[derive(clap::Parser)]
#[command(name = "eyelevel", version)]
pub enum Cli {
    Check(check::Check),
    Train(train::Train),
    Augment(augment::Augment),
    Score(score::Score),
    Distill(distill::Distill),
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
