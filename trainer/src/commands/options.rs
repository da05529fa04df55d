//! The flags of every command that runs a bundle.

use std::path::PathBuf;

use anyhow::{Context, Result};
use eyelevel_core::{Checker, Sensitivity};

use crate::system::bundles::{open_bundle, open_shipped_bundle};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A bundle's folder, as `export` writes it [default: the shipped model]
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
}

impl ModelArgs {
    pub fn open(&self) -> Result<Checker> {
        let Some(folder) = &self.model else { return open_shipped_bundle() };
        open_bundle(folder).with_context(|| {
            format!(
                "cannot use {} as a model (--model takes a folder written by `eyelevel export`)",
                folder.display()
            )
        })
    }
}

#[derive(clap::Args)]
pub struct SensitivityArgs {
    /// How readily paragraphs are flagged
    #[arg(long, default_value = "normal", value_name = "low|normal|high")]
    pub sensitivity: Sensitivity,
}
