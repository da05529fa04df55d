//! Whether the files of a member's folder are compressed, as they are from version 2.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Plain = 1,
    Gzipped = 2,
}

impl Storage {
    pub fn of_format(format: u32) -> Self {
        if format < Self::Gzipped.format() { Self::Plain } else { Self::Gzipped }
    }

    pub fn format(self) -> u32 {
        self as u32
    }

    /// Where a table or the log belongs.
    pub fn path(self, folder: &Path, name: &str) -> PathBuf {
        match self {
            Self::Plain => folder.join(name),
            Self::Gzipped => folder.join(format!("{name}.gz")),
        }
    }

    /// Where it is, even if someone has since packed or unpacked it, or else where it belongs.
    pub fn find(self, folder: &Path, name: &str) -> PathBuf {
        let places = [self, Self::Plain, Self::Gzipped].map(|storage| storage.path(folder, name));
        places.into_iter().find(|path| path.exists()).unwrap_or_else(|| self.path(folder, name))
    }
}
