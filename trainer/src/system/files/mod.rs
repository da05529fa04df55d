//! File access with errors that name the file.

mod replacing;
mod writing;

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use flate2::read::MultiGzDecoder;
pub use replacing::{Seal, destination, replaceable};
use serde::de::DeserializeOwned;
pub use writing::*;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Decompressed, if the name ends in `.gz`.
pub fn read_unpacked(path: &Path) -> Result<Vec<u8>> {
    let (bytes, mut unpacked) = (read(path)?, Vec::new());
    if !is_gzipped(path) {
        return Ok(bytes);
    }
    let read = MultiGzDecoder::new(&bytes[..]).read_to_end(&mut unpacked);
    read.map(|_| unpacked)
        .with_context(|| format!("{} is damaged, or is not gzipped", path.display()))
}

fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gz")
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(&read_unpacked(path)?, &path.display().to_string())
}

/// `name` is for the error.
pub fn decode(bytes: &[u8], name: &str) -> Result<String> {
    eyelevel_core::document::decode(bytes).map_err(|error| anyhow!("{name} {error}"))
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

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `name` is safe as one part of a path or a URL.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|char: char| char.is_ascii_alphanumeric())
        && name.chars().all(|char| char.is_ascii_alphanumeric() || "._-".contains(char))
}
