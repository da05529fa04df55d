//! The flags of the commands that take saved scores in place of a bundle.

use std::path::PathBuf;

use anyhow::Result;

use crate::data::corpus::{Corpus, Part};
use crate::release::evaluation::{Ensemble, ThresholdChoice};
use crate::release::teacher::{Teacher, Weighting};

#[derive(clap::Args)]
pub struct SavedScores {
    /// Folders written by `score`, whose members are averaged, in place of a bundle
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["model", "sensitivity"])]
    pub scores: Vec<PathBuf>,
    /// How thresholds for saved scores are chosen on validation
    #[arg(long, value_enum, default_value = "middle", requires = "scores")]
    threshold: ThresholdChoice,
    /// How the members of saved scores are weighted
    #[arg(long, value_enum, default_value = "equal", requires = "scores")]
    weights: Weighting,
}

impl SavedScores {
    pub fn ensemble(&self, folders: &[PathBuf], corpus: &Corpus, part: Part) -> Result<Ensemble> {
        Ensemble::new(Teacher::find_all(folders)?, corpus, part, self.weights, self.threshold)
    }
}
