//! Opens a bundle: one inside this program, or one on disk.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use eyelevel_core::Checker;
use eyelevel_core::bundle::Manifest;

use super::{files, terminal, thorough};

/// A bundle inside this program.
pub struct Edition {
    pub name: &'static str,
    /// Under models/. Stored recipes and runs call it that too.
    folder: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! edition {
    ($name:literal in $folder:literal) => {
        edition!($name in $folder:
            "manifest.json", "minilm/tokenizer.json", "minilm/weights-1.bin", "minilm/weights-2.bin", "minilm/exits.safetensors")
    };
    ($name:literal in $folder:literal: $($path:literal),*) => {
        Edition {
            name: $name,
            folder: $folder,
            files: &[$(($path, include_bytes!(concat!("../../../models/", $folder, "/", $path)))),*],
        }
    };
}

pub static OPEN: Edition = edition!("open" in "open");
pub static RESEARCH: Edition = match option_env!("EYELEVEL_ONLY_OPEN_EDITION") {
    // For scripts/gpu-check, whose archive it would nearly double.
    Some(_) => edition!("research" in "shipped":),
    None => edition!("research" in "shipped"),
};

impl Edition {
    /// A folder of that name comes first.
    pub fn named(name: &Path, base: &Path) -> Option<&'static Self> {
        let has_folder = base.join(name).join(Manifest::FILE).exists();
        Self::called(name.to_str()?).filter(|_| !has_folder)
    }

    pub fn called(name: &str) -> Option<&'static Self> {
        [&OPEN, &RESEARCH]
            .into_iter()
            .find(|edition| [edition.name, edition.folder].contains(&name))
    }

    pub fn file(&self, path: &str) -> Result<&'static [u8]> {
        let file = self.files.iter().find(|(name, _)| *name == path);
        Ok(file.with_context(|| format!("{path} is not built in"))?.1)
    }

    pub fn open(&self) -> Result<Checker> {
        Checker::open(|path| self.file(path))
    }
}

/// What --model or a house style names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Model {
    Edition(&'static str),
    Thorough(&'static str),
    Folder(PathBuf),
}

impl Default for Model {
    fn default() -> Self {
        Self::Edition(OPEN.name)
    }
}

impl Model {
    /// A folder is taken from `base`.
    pub fn named(name: &Path, base: &Path) -> Self {
        let has_folder = base.join(name).join(Manifest::FILE).exists();
        let thorough = thorough::ALL.iter().find(|it| !has_folder && name == Path::new(it.name));
        let edition = Edition::named(name, base).map(|it| Self::Edition(it.name));
        let built_in = edition.or(thorough.map(|it| Self::Thorough(it.name)));
        built_in.unwrap_or_else(|| Self::Folder(base.join(name)))
    }

    /// One of its bundle's files, by its path in that.
    pub fn file(&self, path: &str) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Edition(name) => Edition::called(name).unwrap_or(&OPEN).file(path).map(Cow::from),
            Self::Thorough(name) => files::read(&made(name)?.join(path)).map(Cow::from),
            Self::Folder(folder) => files::read(&folder.join(path)).map(Cow::from),
        }
    }

    /// It says so if the model is for research only.
    pub fn open(&self) -> Result<Checker> {
        let checker = match self {
            Self::Edition(name) => Edition::called(name).unwrap_or(&OPEN).open()?,
            Self::Thorough(name) => {
                let folder = made(name)?;
                open_bundle(&folder).with_context(|| {
                    format!("{} is damaged; remove it, and it is made again", folder.display())
                })?
            }
            Self::Folder(folder) => open_bundle(folder).with_context(|| {
                format!("cannot use {self} as a model (--model takes `open`, `research`, either with `-thorough` after it, or a folder written by `eyelevel export`, and so does `model` in a house style)")
            })?,
        };
        if checker.manifest().is_for_research_only() {
            let title = terminal::printable(&checker.manifest().title());
            terminal::note(format_args!("{title} is for research use only."));
        }
        Ok(checker)
    }
}

fn made(name: &str) -> Result<PathBuf> {
    thorough::ALL.iter().find(|it| it.name == name).context("there is no such edition")?.folder()
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Edition(name) | Self::Thorough(name) => out.write_str(name),
            Self::Folder(folder) => folder.display().fmt(out),
        }
    }
}

/// Loads the research edition for the CPU. Its weights are for research use only.
pub fn open_shipped_bundle() -> Result<Checker> {
    RESEARCH.open()
}

/// Loads the open edition for the CPU. Anyone may use it.
pub fn open_edition_for_any_use() -> Result<Checker> {
    OPEN.open()
}

/// Loads a folder that `eyelevel export` wrote, for the CPU.
pub fn open_bundle(folder: impl AsRef<Path>) -> Result<Checker> {
    Checker::open(|path| files::read(&folder.as_ref().join(path)))
}
