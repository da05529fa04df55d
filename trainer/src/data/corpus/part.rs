//! The sets of paragraphs that are scored.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Corpus, Labels, Row, Split};
use crate::system::files::{self, is_plain_name};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Train,
    Validation,
    Dev,
    Test,
    Transfer,
}

impl Part {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn rows(self, corpus: &Corpus, split: Split, transfer: Option<&Path>) -> Result<Vec<Row>> {
        match self {
            Self::Train => Ok(corpus.training(split)?.train),
            Self::Validation => Ok(corpus.training(split)?.validation),
            Self::Dev => corpus.dev(),
            Self::Test => corpus.test(),
            Self::Transfer => {
                unlabelled_rows(transfer.context("the transfer split needs --transfer FILE")?)
            }
        }
    }
}

/// JSON Lines with an `id` and a `text`.
pub fn unlabelled_rows(path: &Path) -> Result<Vec<Row>> {
    #[derive(Deserialize)]
    struct Line {
        id: String,
        text: String,
    }
    let mut seen = HashSet::new();
    let row = |Line { id, text }| {
        // Plain ids also cannot become formulas in a spreadsheet.
        ensure!(
            is_plain_name(&id) && seen.insert(id.clone()),
            "{} has the id {id:?}; ids must differ, and consist of letters, digits, `-`, `_` and `.`",
            path.display()
        );
        Ok(Row::new(id, &text, Labels::default()))
    };
    files::read_json_lines(path)?.into_iter().map(row).collect()
}
