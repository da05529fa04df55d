//! Related binary tasks, to train on before PCL.

mod readers;

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use eyelevel_core::bundle::sha256_hex;
use serde::{Deserialize, Serialize};

use crate::data::corpus::{Labels, Row, Split, TrainingRows};

/// An entry of a recipe's `intermediate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub corpus: SideCorpus,
    pub file: String,
    pub epochs: usize,
    pub learning_rate: f64,
    /// Use a sample of this many texts.
    pub limit: Option<usize>,
    pub columns: Option<RatingColumns>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SideCorpus {
    Sbic,
    BiasCorp,
    StereoSet,
    TalkDown,
}

impl fmt::Display for SideCorpus {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The names in the header of BiasCorp's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RatingColumns {
    text: String,
    ratings: Vec<String>,
    /// One for each rating.
    confidences: Vec<String>,
}

impl Task {
    pub fn validate(&self) -> Result<()> {
        let fits = match &self.columns {
            Some(RatingColumns { ratings, confidences, .. }) => {
                self.corpus == SideCorpus::BiasCorp
                    && !ratings.is_empty()
                    && ratings.len() == confidences.len()
            }
            None => self.corpus != SideCorpus::BiasCorp,
        };
        ensure!(
            fits,
            "biascorp alone needs `columns`, with a text, and as many confidences as ratings"
        );
        Ok(())
    }

    /// The texts as rows whose verdict is the task's label. `file` is looked for under `folder`.
    pub fn rows(&self, folder: &Path) -> Result<TrainingRows> {
        let path = folder.join(&self.file);
        ensure!(
            path.is_file(),
            "{} is missing; put {}'s file there, or give its folder as --extra",
            path.display(),
            self.corpus
        );
        let row = |(text, positive): (String, bool)| {
            let labels = Labels { level: if positive { 4 } else { 0 }, ..Labels::default() };
            let row = Row::new(String::new(), &text, labels);
            Row { id: sha256_hex(row.text.text().as_bytes()), ..row }
        };
        let mut rows: Vec<_> = readers::read(self, &path)?.into_iter().map(row).collect();
        // The ids are hashes, so the first ones are a fair sample.
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        rows.truncate(self.limit.unwrap_or(usize::MAX));
        TrainingRows::divide(rows, Split::default(), &path.display().to_string())
    }
}
