//! File access with errors that name the file, and writes that a kill cannot leave half done.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

/// Unfinished files start with this, so that what a kill left behind can be found.
pub const PARTIAL_PREFIX: &str = ".partial-";

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(read(path)?, &path.display().to_string())
}

/// UTF-8 without its byte order mark.
pub fn decode(bytes: Vec<u8>, name: &str) -> Result<String> {
    let refuse =
        |what: String| anyhow!("{name} is not UTF-8 text ({what}); save it as plain text in UTF-8");
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        refuse(format!("see line {}", 1 + valid.iter().filter(|&&byte| byte == b'\n').count()))
    })?;
    if text.contains('\0') {
        return Err(refuse("it has zero bytes, as binary and UTF-16 files do".into()));
    }
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Ok(text)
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
