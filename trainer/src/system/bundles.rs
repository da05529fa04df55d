//! Opens a bundle: one inside this program, or one on disk.

use std::path::Path;

use anyhow::{Context, Result};
use eyelevel_core::Checker;
use eyelevel_core::bundle::Manifest;

use super::files;

/// A bundle inside this program.
pub struct Edition {
    pub name: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! edition {
    ($name:literal: $($path:literal),*) => {
        Edition {
            name: $name,
            files: &[$(($path, include_bytes!(concat!("../../../models/", $name, "/", $path)))),*],
        }
    };
}

pub static SHIPPED: Edition = edition!("shipped":
    "manifest.json", "minilm/tokenizer.json", "minilm/weights-1.bin", "minilm/weights-2.bin", "minilm/exits.safetensors");
static OPEN: Edition = match option_env!("EYELEVEL_WITHOUT_OPEN_EDITION") {
    // For scripts/gpu-check, whose archive it would nearly double.
    Some(_) => edition!("open":),
    None => edition!("open":
        "manifest.json", "minilm/tokenizer.json", "minilm/weights-1.bin", "minilm/weights-2.bin"),
};

impl Edition {
    pub const ALL: [&Self; 2] = [&SHIPPED, &OPEN];

    /// A folder of that name comes first.
    pub fn named(name: &Path, base: &Path) -> Option<&'static Self> {
        let has_folder = base.join(name).join(Manifest::FILE).exists();
        Self::ALL.into_iter().find(|edition| name.as_os_str() == edition.name && !has_folder)
    }

    pub fn file(&self, path: &str) -> Result<&'static [u8]> {
        let file = self.files.iter().find(|(name, _)| *name == path);
        Ok(file.with_context(|| format!("{path} is not built in"))?.1)
    }

    pub fn open(&self) -> Result<Checker> {
        Checker::open(|path| self.file(path))
    }
}

/// Loads the shipped model for the CPU. Its weights are for research use only.
pub fn open_shipped_bundle() -> Result<Checker> {
    SHIPPED.open()
}

/// Loads the open edition for the CPU. Anyone may use it.
pub fn open_edition_for_any_use() -> Result<Checker> {
    OPEN.open()
}

/// Loads a folder that `eyelevel export` wrote, for the CPU.
pub fn open_bundle(folder: impl AsRef<Path>) -> Result<Checker> {
    Checker::open(|path| files::read(&folder.as_ref().join(path)))
}
