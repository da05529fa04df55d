//! The frozen encoder that a run's adapter belongs to, which the run names and does not store.

use std::path::Path;

use anyhow::{Result, ensure};
use eyelevel_core::network::{Arrays, Part};
use serde::{Deserialize, Serialize};

use super::sealed;
use crate::system::assembly::Fitting;
use crate::system::hub::revisions;
use crate::training::adapter::Adapter;
use crate::training::encoder;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Base {
    /// A hub model, or a folder, which may be relative to the run's.
    encoder: String,
    /// Of a hub model.
    commit: Option<String>,
    pub sha256: String,
}

impl Base {
    /// For the encoder that has just been loaded under this name.
    pub fn new(name: &str, recipe_folder: &Path, weights: &Arrays) -> Result<Self> {
        let folder = recipe_folder.join(name);
        let (encoder, commit) = match folder.is_dir() {
            true => (folder.canonicalize()?.to_string_lossy().into_owned(), None),
            false => (name.into(), revisions::in_use(name)),
        };
        Ok(Self { encoder, commit, sha256: fingerprint(weights) })
    }

    /// The same for a copy of the run in another folder.
    pub fn moved_from(&self, run_folder: &Path) -> Self {
        let folder = run_folder.join(&self.encoder).canonicalize();
        let encoder = folder.map_or(self.encoder.clone(), |it| it.to_string_lossy().into_owned());
        Self { encoder, ..self.clone() }
    }

    pub fn fitting(&self, adapter: Adapter) -> Fitting {
        Fitting::new(self.encoder.clone(), self.commit.clone(), adapter.rank, adapter.scale())
    }

    pub fn weights(&self, run_folder: &Path) -> Result<Arrays> {
        if let Some(commit) = &self.commit {
            revisions::hold(&self.encoder, commit)?;
        }
        let weights = encoder::load(&self.encoder, run_folder)?.pretrained.weights;
        ensure!(
            fingerprint(&weights) == self.sha256,
            "`{}` is no longer the encoder that it was trained on; put that back, or name its folder as `base.encoder` in run.json",
            self.encoder
        );
        Ok(weights)
    }
}

fn fingerprint(weights: &Arrays) -> String {
    sealed::fingerprint(weights.0.iter().filter(|(name, _)| Part::of(name) != Part::Head))
}
