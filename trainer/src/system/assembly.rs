//! Makes a thorough bundle's larger member from its adapter and the pretrained encoder, which is too large to ship.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use eyelevel_core::bundle::{FileEntry, Manifest, quantize};
use eyelevel_core::from_versioned_json;
use eyelevel_core::network::{Arrays, Pretrained, merge_adapter};
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use super::bundles::Model;
use super::files;
use super::hub::revisions;
use super::pretrained::ModelFiles;

/// Beside a thorough bundle's manifest.
pub const ADAPTER_FILE: &str = "adapter.safetensors";
const KEY: &str = "fitting";
const FORMAT: u32 = 1;

/// What an adapter is added to, and how.
#[derive(Serialize, Deserialize)]
pub struct Fitting {
    format: u32,
    /// A model on the hub, or a folder.
    pub encoder: String,
    commit: Option<String>,
    rank: usize,
    scale: f32,
}

impl Fitting {
    pub fn new(encoder: String, commit: Option<String>, rank: usize, scale: f32) -> Self {
        Self { format: FORMAT, encoder, commit, rank, scale }
    }

    /// The adapter's file, with this in its header.
    pub fn with(&self, learned: &Arrays) -> Result<Vec<u8>> {
        let header = HashMap::from([(KEY.into(), serde_json::to_string(self)?)]);
        Ok(learned.to_safetensors(Some(header))?)
    }

    pub fn of(adapter: &[u8]) -> Result<Self> {
        let header = SafeTensors::read_metadata(adapter)?.1.metadata().clone().unwrap_or_default();
        let json = header.get(KEY).context("the adapter does not name its encoder")?;
        Ok(from_versioned_json(ADAPTER_FILE, json.as_bytes(), FORMAT)?)
    }
}

/// Writes the bundle of this manifest, whose first member is `quick`'s. Every file must come out as the manifest says.
/// An encoder that is a folder is taken from `base`.
pub fn assemble(
    manifest_json: &[u8],
    quick: &Model,
    adapter: &[u8],
    base: &Path,
    out: &Path,
) -> Result<()> {
    let (manifest, fitting) = (Manifest::from_json(manifest_json)?, Fitting::of(adapter)?);
    let larger = manifest.members.last().context("it has no members")?;
    if let Some(commit) = &fitting.commit {
        revisions::hold(&fitting.encoder, commit)?;
    }
    let source = ModelFiles::locate(&fitting.encoder, base)?;
    let encoder = Pretrained::new(&source.read("config.json")?, source.tensors()?)?.weights;
    let learned = Arrays::from_safetensors(ADAPTER_FILE, adapter)?;
    let weights = quantize(&merge_adapter(encoder, learned, fitting.rank, fitting.scale)?)?;

    files::write_folder(out, |folder| {
        let write = |file: &FileEntry, contents: &[u8]| {
            ensure!(
                file.verify(contents).is_ok(),
                "{} came out wrong; remove {} from the hub's cache, and try again",
                file.path,
                fitting.encoder
            );
            files::write(&folder.join(&file.path), contents)
        };
        let mut rest = &weights[..];
        for file in manifest.files() {
            if larger.weight_files().any(|own| own == file) {
                write(file, rest.split_off(..file.bytes as usize).unwrap_or_default())?;
            } else if *file == larger.tokenizer {
                write(file, &source.read("tokenizer.json")?)?;
            } else {
                write(file, &quick.file(&file.path)?)?;
            }
        }
        files::write(&folder.join(Manifest::FILE), manifest_json)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adapter_1_makes_the_bundle_that_it_was_exported_with() {
        let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/formats");
        let read = |path| files::read(&formats.join(path)).unwrap();
        let (quick, scratch) =
            (Model::Folder(formats.join("bundle-4")), tempfile::tempdir().unwrap());
        let (base, out) = (formats.join("run-2/a"), scratch.path().join("made"));
        let make = |adapter: &[u8]| {
            assemble(&read("bundle-4/manifest.json"), &quick, adapter, &base, &out)
        };

        let mut adapter = read("adapter-1.safetensors");
        let last = adapter.len() - 1;
        adapter[last] ^= 2;
        assert!(format!("{:#}", make(&adapter).unwrap_err()).contains("came out wrong"));
        make(&read("adapter-1.safetensors")).unwrap();
        let made = files::read(&out.join("a/weights.safetensors")).unwrap();
        assert_eq!(made, read("bundle-4/a/weights.safetensors"));
    }
}
