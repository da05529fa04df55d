//! The folder of a finished member: `run.json`, the weights and the tokenizer.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use eyelevel_core::network::Arrays;
use eyelevel_core::{Architecture, from_versioned_json};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::recipe::{Settings, is_plain_name};

pub const FORMAT: u32 = 1;
pub const RECORD_FILE: &str = "run.json";
pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const WEIGHTS_PREFIX: &str = "weights-epoch-";

/// What a run was started with. Resuming with anything else would mix two runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub settings: Settings,
    pub architecture: Architecture,
    /// Of the training examples as the network sees them, and the validation paragraphs.
    pub inputs_sha256: String,
}

/// The epoch whose weights are kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    pub epoch: usize,
    pub validation_average_precision: f64,
}

impl Best {
    pub fn weights_file(self) -> String {
        format!("{WEIGHTS_PREFIX}{}.safetensors", self.epoch)
    }
}

/// `run.json`. It is written last, so its presence means that the run finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub member: String,
    /// The terms of the training data.
    pub terms: String,
    pub identity: Identity,
    pub epochs_run: usize,
    pub best: Best,
}

pub struct FinishedRun {
    pub folder: PathBuf,
    pub record: Record,
}

impl FinishedRun {
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(RECORD_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let record: Record =
            from_versioned_json(&path.display().to_string(), &files::read(&path)?, FORMAT)?;
        ensure!(
            is_plain_name(&record.member),
            "{} has the member name {:?}, which cannot be a folder",
            path.display(),
            record.member
        );
        Ok(Some(Self { folder: folder.into(), record }))
    }

    /// The member in `folder`, or all the members in the folders inside it.
    pub fn find(folder: &Path) -> Result<Vec<Self>> {
        if let Some(run) = Self::open(folder)? {
            return Ok(vec![run]);
        }
        let entries = folder
            .read_dir()
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut inner: Vec<_> = entries.filter_map(|entry| Some(entry.ok()?.path())).collect();
        inner.sort();
        let mut runs = Vec::new();
        for member in inner {
            let run = Self::open(&member)?;
            let unfinished = run.is_none() && member.join(crate::train::LOG_FILE).exists();
            ensure!(
                !unfinished,
                "{} has not finished; run `eyelevel train` again, or name only the finished members",
                member.display()
            );
            runs.extend(run);
        }
        ensure!(
            !runs.is_empty(),
            "{} holds no finished run; give the --out folder of `eyelevel train`, after it has finished",
            folder.display()
        );
        Ok(runs)
    }

    pub fn weights(&self) -> Result<Arrays> {
        let path = self.folder.join(self.record.best.weights_file());
        Ok(Arrays::from_safetensors(&path.display().to_string(), &files::read(&path)?)?)
    }

    pub fn tokenizer_json(&self) -> Result<Vec<u8>> {
        files::read(&self.folder.join(TOKENIZER_FILE))
    }
}
