//! A bundle while it is being made.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use burn_core::tensor::Device;
use eyelevel_core::bundle::{FileEntry, Manifest, Member, is_narrow};
use eyelevel_core::{Architecture, Calibration, Checker, PerCategory, Platt};

use crate::release::probes;
use crate::system::bundles::Model;
use crate::system::{files, terminal};

/// Common static hosts refuse a file of 25 MB.
const LARGEST_FILE: usize = 20_000_000;

/// A bundle's files by path.
pub type Contents = BTreeMap<String, Vec<u8>>;

#[derive(Clone)]
pub struct Bundle {
    pub manifest: Manifest,
    pub contents: Contents,
}

/// A member whose files are added to `contents`.
pub fn member(
    name: &str,
    architecture: Architecture,
    weights: &[u8],
    tokenizer: Vec<u8>,
    contents: &mut Contents,
) -> Member {
    let mut member = Member::new(name, architecture, weights, &tokenizer);
    let parts: Vec<_> =
        weights.chunks(weights.len().div_ceil(weights.len().div_ceil(LARGEST_FILE))).collect();
    if parts.len() > 1 {
        member = member.with_weights_in(&parts);
    }
    let files = member.weight_files().zip(parts);
    contents.extend(files.map(|(file, part)| (file.path.clone(), part.to_vec())));
    contents.insert(member.tokenizer.path.clone(), tokenizer);
    member
}

impl Bundle {
    pub fn read(model: &Model) -> Result<Self> {
        let manifest = Manifest::from_json(&model.file(Manifest::FILE)?)?;
        let verified =
            |file: &FileEntry| Ok((file.path.clone(), model.verified(file)?.into_owned()));
        Ok(Self { contents: manifest.files().map(verified).collect::<Result<_>>()?, manifest })
    }

    pub fn weights(&self, member: &Member) -> Result<Vec<u8>> {
        member.read_weights(|file| anyhow::Ok(&self.contents[&file.path]))
    }

    /// For the scores of these members before calibration.
    pub fn uncalibrated(&self, members: &[Member]) -> Result<Checker> {
        let mut manifest = self.manifest.clone();
        manifest.members = members.into();
        manifest.calibration = Calibration::new(Platt::IDENTITY, PerCategory([Platt::IDENTITY; _]));
        Checker::on_cpu(manifest, |file| anyhow::Ok(&self.contents[&file.path]), &Device::flex())
    }

    /// With new probes, and only the files that its manifest names.
    pub fn write(mut self, out: &Path) -> Result<()> {
        for member in &self.manifest.members {
            if member.joins_from.is_some() || is_narrow(&self.weights(member)?) {
                self.manifest.format = self.manifest.format.max(4);
            }
        }
        probes::record(&mut self.manifest, &self.contents)?;
        let Self { manifest, contents } = &self;
        files::write_folder(out, |folder| {
            for file in manifest.files() {
                files::write(&folder.join(&file.path), &contents[&file.path])?;
            }
            files::write_json(&folder.join(Manifest::FILE), manifest)
        })?;
        let megabytes = manifest.files().map(|file| file.bytes).sum::<u64>() as f64 / 1e6;
        terminal::note(format_args!(
            "Wrote {} to {} ({megabytes:.1} MB)",
            manifest.title(),
            out.display()
        ));
        Ok(())
    }
}
