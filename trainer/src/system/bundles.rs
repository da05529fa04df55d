//! Opens a bundle: the one inside this program, or one on disk.

use std::path::Path;

use anyhow::{Context, Result};
use eyelevel_core::Checker;

use super::files;

macro_rules! shipped {
    ($($path:literal),*) => {
        [$(($path, include_bytes!(concat!("../../../models/shipped/", $path)))),*]
    };
}

static SHIPPED: [(&str, &[u8]); 5] = shipped![
    "manifest.json",
    "minilm/weights-1.bin",
    "minilm/weights-2.bin",
    "minilm/tokenizer.json",
    "minilm/exits.safetensors"
];

pub fn shipped_file(path: &str) -> Result<&'static [u8]> {
    let file = SHIPPED.iter().find(|(name, _)| *name == path);
    Ok(file.with_context(|| format!("{path} is not built in"))?.1)
}

/// Loads the shipped model for the CPU. Its weights are for research use only.
pub fn open_shipped_bundle() -> Result<Checker> {
    Checker::open(shipped_file)
}

/// Loads a folder that `eyelevel export` wrote, for the CPU.
pub fn open_bundle(folder: impl AsRef<Path>) -> Result<Checker> {
    Checker::open(|path| files::read(&folder.as_ref().join(path)))
}
