//! Opens a bundle: one inside this program, or one on disk.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use eyelevel_core::Checker;
use eyelevel_core::bundle::{FileEntry, Manifest};

use super::thorough::{self, Thorough};
use super::{files, terminal};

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
        match Model::named(name, base) {
            Model::Edition(edition) => Some(edition),
            _ => None,
        }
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
#[derive(Clone)]
pub enum Model {
    Edition(&'static Edition),
    Thorough(&'static Thorough),
    Folder(PathBuf),
}

impl Default for Model {
    fn default() -> Self {
        Self::Edition(&OPEN)
    }
}

impl Model {
    /// A folder is taken from `base`.
    pub fn named(name: &Path, base: &Path) -> Self {
        let (folder, name) = (base.join(name), name.to_str().unwrap_or_default());
        let thorough = thorough::ALL.iter().find(|it| it.name == name).map(Self::Thorough);
        let built_in = Edition::called(name).map(Self::Edition).or(thorough);
        built_in.filter(|_| !folder.join(Manifest::FILE).exists()).unwrap_or(Self::Folder(folder))
    }

    /// Whether it can be read without a download.
    pub fn is_at_hand(&self) -> bool {
        !matches!(self, Self::Thorough(edition) if !edition.is_made())
    }

    /// One of its bundle's files, by its path in that.
    pub fn file(&self, path: &str) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Edition(edition) => edition.file(path).map(Cow::from),
            Self::Thorough(edition) if path == Manifest::FILE => Ok(edition.manifest.into()),
            Self::Thorough(edition) => {
                edition.read(|it| files::read(&it.join(path))).map(Cow::from)
            }
            Self::Folder(folder) => files::read(&folder.join(path)).map(Cow::from),
        }
    }

    /// The same, checked against its manifest's entry.
    pub fn verified(&self, file: &FileEntry) -> Result<Cow<'static, [u8]>> {
        let contents = self.file(&file.path)?;
        let verify = || Ok(file.verify(&contents)?);
        match self {
            Self::Thorough(edition) => edition.read(|_| verify())?,
            _ => verify()?,
        }
        Ok(contents)
    }

    /// It says so if the model is for research only.
    pub fn open(&self) -> Result<Checker> {
        let checker = match self {
            Self::Edition(edition) => edition.open()?,
            Self::Thorough(edition) => edition.read(|folder| open_bundle(folder))?,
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

    /// An edition's name, or else the folder.
    fn identity(&self) -> Result<&'static str, &Path> {
        match self {
            Self::Edition(edition) => Ok(edition.name),
            Self::Thorough(edition) => Ok(edition.name),
            Self::Folder(folder) => Err(folder),
        }
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Model {}

impl Hash for Model {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.identity() {
            Ok(name) => out.write_str(name),
            Err(folder) => folder.display().fmt(out),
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
