//! `eyelevel eval`.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{Format, SavedScores, SensitivityArgs};
use crate::corpus::Corpus;
use crate::evaluation::{Comparison, Ensemble, Summary, html_report};
use crate::model::{self, ModelArgs};
use crate::teacher::{Part, Teacher};
use crate::{files, terminal};

/// Measure a bundle on the corpus, or the mean of some members' saved scores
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
    #[command(flatten)]
    saved: SavedScores,
    /// Saved scores to compare with
    #[arg(long, value_name = "DIR", num_args = 1.., requires = "scores")]
    baseline: Vec<PathBuf>,
    /// Also write a report with curves and error tables. It quotes the corpus
    #[arg(long, value_name = "FILE", requires = "scores")]
    html: Option<PathBuf>,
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
        let part = match self.split {
            Split::Validation => Part::Validation,
            Split::Dev => Part::Dev,
        };
        if self.saved.scores.is_empty() { self.of_bundle(part) } else { self.of_scores(part) }
    }

    fn of_bundle(&self, part: Part) -> Result<()> {
        let checker = self.model.open()?;
        let manifest = checker.manifest();
        let rows = if part == Part::Dev {
            ensure!(
                !manifest.trained_on_dev,
                "{} was trained on the dev split, so dev scores would mean nothing; use --split validation",
                manifest.title()
            );
            self.corpus.dev()?
        } else {
            let split: Option<_> = serde_json::from_value(manifest.split.clone().into())
                .context("the bundle's split is unknown; update Eyelevel")?;
            self.corpus.training(split.unwrap_or_default())?.validation
        };
        let scores = model::score(&checker, &rows)?;
        self.print(&Summary::new(manifest, &part.name(), &rows, &scores, self.options.sensitivity))
    }

    fn of_scores(&self, part: Part) -> Result<()> {
        let open = |folders| {
            Ensemble::new(Teacher::find_all(folders)?, &self.corpus, part, self.saved.threshold)
        };
        let ensemble = open(&self.saved.scores)?;
        let baseline = (!self.baseline.is_empty()).then(|| open(&self.baseline)).transpose()?;
        let figures = Comparison::new(&ensemble, baseline.as_ref())?;
        if let Some(path) = &self.html {
            files::write(path, html_report(&figures, &ensemble, baseline.as_ref())?.as_bytes())?;
            terminal::note(format_args!("Wrote the report to {}", path.display()));
        }
        self.print(&figures)
    }

    fn print(&self, figures: &(impl Display + Serialize)) -> Result<()> {
        match self.format {
            Format::Text => terminal::print(|out| write!(out, "{figures}")),
            Format::Json => terminal::print_json(figures),
        }
    }
}
