//! The file of backtranslations: JSON Lines that grow by appending, under a line that names the models.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use eyelevel_core::bundle::sha256_hex;
use eyelevel_core::from_versioned_json;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Quality;
use crate::data::corpus::Row;
use crate::system::files;

const FORMAT: u32 = 1;

#[derive(clap::Args, Debug, PartialEq, Serialize, Deserialize)]
pub struct Models {
    /// A Marian or T5 model, by hub name or folder
    #[arg(long, default_value = "Helsinki-NLP/opus-mt-en-fr", value_name = "MODEL")]
    pub to_french: String,
    /// The model for the way back
    #[arg(long, default_value = "Helsinki-NLP/opus-mt-fr-en", value_name = "MODEL")]
    pub to_english: String,
}

/// Failures are recorded too, so that they are counted and not tried again.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub source_sha256: String,
    pub quality: Quality,
    pub french: String,
    pub text: String,
}

pub fn source_hash(row: &Row) -> String {
    sha256_hex(row.text.text().as_bytes())
}

pub fn read(path: &Path) -> Result<Vec<Entry>> {
    Ok(parse(&files::read(path)?, path)?.1)
}

/// Also returns the length without a last line that a kill cut short.
fn parse(bytes: &[u8], path: &Path) -> Result<(Models, Vec<Entry>, usize)> {
    let last_line = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_cut =
        last_line.len() < bytes.len() && serde_json::from_slice::<Entry>(last_line).is_err();
    let length = bytes.len() - if is_cut { last_line.len() } else { 0 };

    let name = path.display().to_string();
    let text = files::decode(&bytes[..length], &name)?;
    let (header, entries) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let models = from_versioned_json(&name, header.as_bytes(), FORMAT)
        .context("it is not a file of `eyelevel augment`")?;
    Ok((models, files::parse_json_lines(entries, path)?, length))
}

pub struct Cache {
    path: PathBuf,
    file: File,
    pub entries: Vec<Entry>,
}

impl Cache {
    /// Starts the file, or goes on with one that the same models wrote.
    pub fn open(path: &Path, models: &Models) -> Result<Self> {
        let file = files::claim(path, |_| {
            bail!("another process is writing {}; wait for it", path.display())
        })?;
        let (mut cache, bytes) =
            (Self { path: path.into(), file, entries: Vec::new() }, files::read(path)?);
        if bytes.is_empty() {
            let mut header = json!(models);
            header["format"] = FORMAT.into();
            return cache.write(&format!("{header}\n")).map(|()| cache);
        }
        let (earlier, entries, length) = parse(&bytes, path)?;
        ensure!(
            earlier == *models,
            "{} was begun with `{}` and `{}`; give those again, or choose another --out",
            path.display(),
            earlier.to_french,
            earlier.to_english
        );
        cache.file.set_len(length as u64)?;
        cache.write(if bytes[..length].ends_with(b"\n") { "" } else { "\n" })?;
        Ok(Self { entries, ..cache })
    }

    pub fn append(&mut self, entries: Vec<Entry>) -> Result<()> {
        self.write(&entries.iter().map(|entry| format!("{}\n", json!(entry))).collect::<String>())?;
        self.entries.extend(entries);
        Ok(())
    }

    fn write(&mut self, lines: &str) -> Result<()> {
        let written = self.file.write_all(lines.as_bytes()).and_then(|()| self.file.sync_data());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
