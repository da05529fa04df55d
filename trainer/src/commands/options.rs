//! The flags of every command that runs a bundle.

use std::path::{Path, PathBuf};

#[cfg(feature = "training")]
use {crate::system::bundles::Edition, anyhow::Result, eyelevel_core::Checker};

use crate::system::bundles::Model;

#[derive(clap::Args)]
pub struct ModelArgs {
    /// `open`, which anyone may use, `research`, for research only, the slower and more accurate `open-thorough` or `research-thorough`, or a bundle's folder [default: the house style's, or open, but research on the corpus]
    #[arg(long, value_name = "EDITION|DIR")]
    model: Option<PathBuf>,
}

impl ModelArgs {
    /// It wins over a house style's.
    pub fn given(&self) -> Option<Model> {
        Some(Model::named(self.model.as_ref()?, Path::new("")))
    }

    #[cfg(feature = "training")]
    pub fn open_or(&self, default: &'static Edition) -> Result<Checker> {
        self.given().unwrap_or(Model::Edition(default)).open()
    }
}
