//! Opens a bundle: one inside this program, or one on disk.

use std::path::Path;

use anyhow::{Context, Result};
use eyelevel_core::Checker;
use eyelevel_core::bundle::Manifest;

use super::files;

/// A bundle inside this program.
pub struct Edition {
    pub name: &'static str,
    /// Under models/. Stored recipes and runs call it that too.
    folder: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! edition {
    ($name:literal in $folder:literal) => {
        edition!($name in $folder:
            "manifest.json", "minilm/tokenizer.json", "minilm/weights-1.bin", "minilm/weights-2.bin", "minilm/exits.safetensors")
    };
    ($name:literal in $folder:literal: $($path:literal),*) => {
        Edition {
            name: $name,
            folder: $folder,
            files: &[$(($path, include_bytes!(concat!("../../../models/", $folder, "/", $path)))),*],
        }
    };
}

pub static OPEN: Edition = edition!("open" in "open");
pub static RESEARCH: Edition = match option_env!("EYELEVEL_WITHOUT_RESEARCH_EDITION") {
    // For scripts/gpu-check, whose archive it would nearly double.
    Some(_) => edition!("research" in "shipped":),
    None => edition!("research" in "shipped"),
};

impl Edition {
    /// A folder of that name comes first.
    pub fn named(name: &Path, base: &Path) -> Option<&'static Self> {
        let has_folder = base.join(name).join(Manifest::FILE).exists();
        Self::called(name.to_str()?).filter(|_| !has_folder)
    }

    pub fn called(name: &str) -> Option<&'static Self> {
        [&OPEN, &RESEARCH]
            .into_iter()
            .find(|edition| [edition.name, edition.folder].contains(&name))
    }

    pub fn file(&self, path: &str) -> Result<&'static [u8]> {
        let file = self.files.iter().find(|(name, _)| *name == path);
        Ok(file.with_context(|| format!("{path} is not built in"))?.1)
    }

    pub fn open(&self) -> Result<Checker> {
        Checker::open(|path| self.file(path))
    }
}

/// Loads the research edition for the CPU. Its weights are for research use only.
pub fn open_shipped_bundle() -> Result<Checker> {
    RESEARCH.open()
}

/// Loads the open edition for the CPU. Anyone may use it.
pub fn open_edition_for_any_use() -> Result<Checker> {
    OPEN.open()
}

/// Loads a folder that `eyelevel export` wrote, for the CPU.
pub fn open_bundle(folder: impl AsRef<Path>) -> Result<Checker> {
    Checker::open(|path| files::read(&folder.as_ref().join(path)))
}
