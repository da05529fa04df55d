//! The flags of every command that runs a bundle.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use eyelevel_core::Checker;

use crate::system::bundles::{Edition, OPEN, open_bundle};
use crate::system::terminal;

#[derive(clap::Args)]
pub struct ModelArgs {
    /// `open`, which anyone may use, `research`, for research only, or a bundle's folder [default: open, but research on the corpus]
    #[arg(long, value_name = "open|research|DIR")]
    model: Option<PathBuf>,
}

impl ModelArgs {
    /// The built-in one that was asked for by name.
    pub fn edition(&self) -> Option<&'static Edition> {
        Edition::named(self.model.as_ref()?, Path::new("."))
    }

    pub fn open(&self) -> Result<Checker> {
        self.open_or(&OPEN)
    }

    pub fn open_or(&self, default: &Edition) -> Result<Checker> {
        let checker = match (&self.model, self.edition()) {
            (Some(folder), None) => open_bundle(folder).with_context(|| {
                format!(
                    "cannot use {} as a model (--model takes `open`, `research`, or a folder written by `eyelevel export`)",
                    folder.display()
                )
            }),
            (_, edition) => edition.unwrap_or(default).open(),
        }?;
        if checker.manifest().is_for_research_only() {
            terminal::note(format_args!(
                "{} is for research use only.",
                terminal::printable(&checker.manifest().title())
            ));
        }
        Ok(checker)
    }
}
