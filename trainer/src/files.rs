//! File access with errors that name the file, and writes that a kill cannot leave half done.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

/// Unfinished files start with this, so that what a kill left behind can be found.
pub const PARTIAL_PREFIX: &str = ".partial-";

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(read(path)?, &path.display().to_string())
}

pub fn decode(bytes: Vec<u8>, name: &str) -> Result<String> {
    eyelevel_core::document::decode(&bytes).map_err(|error| anyhow!("{name} {error}"))
}

/// One value for each line that is not blank.
pub fn read_json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    parse_json_lines(&read_text(path)?, path)
}

pub fn parse_json_lines<T: DeserializeOwned>(text: &str, path: &Path) -> Result<Vec<T>> {
    let parse = |(index, line): (usize, &str)| {
        serde_json::from_str(line).with_context(|| {
            format!("{}, line {}, is not the JSON expected", path.display(), index + 1)
        })
    };
    text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).map(parse).collect()
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(contents))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write(path, (serde_json::to_string_pretty(value)? + "\n").as_bytes())
}

/// Afterwards `path` holds all that `fill` wrote, or else what it held before.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    create_folder(folder_of(path))?;
    let attempt = || {
        // Opened here, because tempfile's own files are readable by their owner alone.
        let mut partial = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .make_in(folder_of(path), |path| File::create_new(path))?;
        fill(partial.as_file_mut())?;
        partial.as_file().sync_all()?;
        partial.persist(path).map(drop).map_err(|error| error.error)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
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
    let staging = tempfile::Builder::new()
        .prefix(PARTIAL_PREFIX)
        .tempdir_in(folder_of(&out))
        .with_context(failed)?;
    let folder = staging.path().join("whole");
    fill(&folder)?;
    fs::rename(folder, &out).with_context(failed)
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
        assert_eq!(read(&path).unwrap(), b"good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
