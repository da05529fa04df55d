//! A member's folder while it trains.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::files;
use crate::run::{Best, WEIGHTS_PREFIX};

pub const LOG_FILE: &str = "metrics.jsonl";
const CHECKPOINT_FILE: &str = "checkpoint.safetensors";

/// Held by one process at a time.
pub struct Folder {
    pub path: PathBuf,
    log: File,
}

impl Folder {
    pub fn claim(path: &Path) -> Result<Self> {
        files::create_folder(path)?;
        let log_path = path.join(LOG_FILE);
        let log = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(&log_path)
            .with_context(|| format!("cannot write {}", log_path.display()))?;
        // Any other failure means a file system without locks, which is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = log.try_lock() {
            bail!(
                "another process is training in {}; wait for it, or choose another --out",
                path.display()
            );
        }
        Ok(Self { path: path.into(), log })
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path.join(CHECKPOINT_FILE)
    }

    pub fn log(&mut self, line: &serde_json::Value) -> Result<()> {
        self.log
            .write_all(format!("{line}\n").as_bytes())
            .with_context(|| format!("cannot write {}", self.path.join(LOG_FILE).display()))
    }

    pub fn log_bytes(&self) -> Result<u64> {
        Ok(self.log.metadata()?.len())
    }

    pub fn rewind_log(&self, bytes: u64) -> Result<()> {
        Ok(self.log.set_len(bytes.min(self.log_bytes()?))?)
    }

    /// Removes the weights of beaten epochs, and whatever a kill left half written.
    pub fn tidy(&self, best: Option<Best>) -> Result<()> {
        let kept = best.map(Best::weights_file);
        for entry in self.path.read_dir()? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if (name.starts_with(WEIGHTS_PREFIX) || name.starts_with(files::PARTIAL_PREFIX))
                && Some(&name) != kept.as_ref()
            {
                fs::remove_file(entry.path())
                    .with_context(|| format!("cannot remove {}", entry.path().display()))?;
            }
        }
        Ok(())
    }
}
