//! Decides whether an output may take the place of a file that is there already.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use eyelevel_core::bundle::sha256_hex;

use crate::system::terminal::printable;

/// Where a write to `path` would land, through links and through folders that do not exist yet.
pub fn destination(path: &Path) -> Result<PathBuf> {
    let step = |mut reached: PathBuf, part: Component| {
        match part {
            Component::ParentDir => _ = reached.pop(),
            _ => reached.push(part),
        }
        reached.canonicalize().unwrap_or(reached)
    };
    Ok(std::path::absolute(path)?.components().fold(PathBuf::new(), step))
}

/// The [`destination`], unless it holds a file that is read-only or that someone else may have written.
pub fn replaceable(
    path: &Path,
    is_ours: impl FnOnce(&[u8]) -> bool,
    way_out: &str,
) -> Result<PathBuf> {
    let (destination, name) = (destination(path)?, printable(&path.to_string_lossy()));
    if let Ok(metadata) = destination.metadata() {
        ensure!(!metadata.permissions().readonly(), "{name} is read-only; {way_out}");
        ensure!(
            metadata.is_file() && is_ours(&super::read(&destination)?),
            "{name} already exists, and may hold someone's work; {way_out}"
        );
    }
    Ok(destination)
}

/// A hash at a file's end, by which we know our own output for as long as nobody has changed it.
pub struct Seal {
    pub before: &'static str,
    pub after: &'static str,
}

impl Seal {
    pub fn length(&self) -> usize {
        self.of(&[]).len()
    }

    fn of(&self, contents: &[u8]) -> String {
        format!("{}Eyelevel {}{}", self.before, sha256_hex(contents), self.after)
    }

    pub fn put_on(&self, mut contents: Vec<u8>) -> Vec<u8> {
        contents.extend(self.of(&contents).into_bytes());
        contents
    }

    pub fn is_intact(&self, file: &[u8]) -> bool {
        let (contents, seal) = file.split_at(file.len().saturating_sub(self.length()));
        seal == self.of(contents).as_bytes()
    }
}
