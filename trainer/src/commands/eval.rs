//! `eyelevel eval`.

use anyhow::Result;

use super::{Format, SensitivityArgs};
use crate::corpus::Corpus;
use crate::evaluation::Summary;
use crate::model::{self, ModelArgs};
use crate::terminal;

/// Measure a model on the corpus, with the thresholds in its bundle
#[derive(clap::Args)]
pub struct Eval {
    #[command(flatten)]
    corpus: Corpus,
    /// The paragraphs to measure on
    #[arg(long, value_enum, default_value = "dev")]
    split: Split,
    /// How to print the figures
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    options: SensitivityArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Split {
    /// For choosing between models
    Validation,
    /// For reporting on a finished model, and nothing else
    Dev,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let (split, rows) = match self.split {
            Split::Validation => ("validation", self.corpus.training()?.validation),
            Split::Dev => ("dev", self.corpus.dev()?),
        };
        let checker = self.model.open()?;
        let scores = model::score(&checker, &rows)?;
        let summary =
            Summary::new(checker.manifest(), split, &rows, &scores, self.options.sensitivity);
        match self.format {
            Format::Text => terminal::print(|out| write!(out, "{summary}")),
            Format::Json => terminal::print_json(&summary),
        }
    }
}
