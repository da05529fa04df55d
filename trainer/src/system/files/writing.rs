//! Writes that a kill cannot leave half done.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::{folder_of, is_gzipped};
use crate::system::interrupt::Unfinished;

/// Unfinished files start with this, so that what a kill left behind can be found.
pub const PARTIAL_PREFIX: &str = ".partial-";

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(contents))
}

/// Compressed, if the name ends in `.gz`.
pub fn write_packed(path: &Path, contents: &[u8]) -> Result<()> {
    if !is_gzipped(path) {
        return write(path, contents);
    }
    write_with(path, |file| {
        let mut encoder = GzEncoder::new(file, Compression::best());
        encoder.write_all(contents).and_then(|()| encoder.try_finish())
    })
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write(path, (serde_json::to_string_pretty(value)? + "\n").as_bytes())
}

/// Afterwards `path` holds all that `fill` wrote, or else what it held before. It keeps its permissions.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    create_folder(folder_of(path))?;
    let attempt = || {
        // Opened here, because tempfile's own files are readable by their owner alone.
        let mut partial = partial_in(folder_of(path), |path| File::create_new(path))?;
        let file = &mut partial.as_file_mut().0;
        if let Ok(earlier) = path.metadata() {
            file.set_permissions(earlier.permissions())?;
        }
        fill(file)?;
        file.sync_all()?;
        partial.persist(path).map(drop).map_err(|error| error.error)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

fn partial_in<T>(
    folder: &Path,
    create: impl Fn(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<(T, Unfinished)>> {
    tempfile::Builder::new()
        .prefix(PARTIAL_PREFIX)
        .make_in(folder, |path| Unfinished::create(path, || create(path)))
}

pub fn expect_free(folder: &Path) -> Result<()> {
    let is_free =
        folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{} already exists; remove it, or choose another --out", folder.display());
    Ok(())
}

/// Makes a new folder with what `fill` writes. It appears whole or not at all.
pub fn write_folder(out: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let out = std::path::absolute(out)?;
    let failed = || format!("cannot write {}", out.display());
    create_folder(folder_of(&out))?;
    let staging = partial_in(folder_of(&out), |path| fs::create_dir(path)).with_context(failed)?;
    let outcome =
        fill(staging.path()).and_then(|()| fs::rename(&staging, &out).with_context(failed));
    outcome.inspect_err(|_| _ = fs::remove_dir_all(&staging))
}

/// Opens a file to append to, which no other process of ours may then open in this way.
pub fn claim(path: &Path, if_taken: impl FnOnce(&File) -> Result<()>) -> Result<File> {
    create_folder(folder_of(path))?;
    let file = File::options().create(true).read(true).append(true).open(path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    // Any other failure means a file system without locks, which is no reason to refuse.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        if_taken(&file)?;
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("checkpoint");
        write(&path, b"good").unwrap();
        let failure = write_with(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.unwrap_err().to_string().contains("checkpoint"));
        assert_eq!(fs::read(&path).unwrap(), b"good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
