//! The thorough editions, which are made on this machine at their first use.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use eyelevel_core::bundle::{Manifest, sha256_hex};

use super::bundles::{Edition, OPEN, RESEARCH};

pub struct Thorough {
    pub name: &'static str,
    pub quick: &'static Edition,
    pub manifest: &'static [u8],
    #[cfg(feature = "training")]
    adapter: &'static [u8],
}

macro_rules! thorough {
    ($name:literal from $quick:expr) => {
        Thorough {
            name: $name,
            quick: &$quick,
            manifest: include_bytes!(concat!("../../../models/", $name, "/manifest.json")),
            #[cfg(feature = "training")]
            adapter: match option_env!("EYELEVEL_ONLY_OPEN_EDITION") {
                Some(_) => &[],
                None => include_bytes!(concat!("../../../models/", $name, "/adapter.safetensors")),
            },
        }
    };
}

pub static ALL: &[Thorough] =
    &[thorough!("open-thorough" from OPEN), thorough!("research-thorough" from RESEARCH)];

impl Thorough {
    /// Reads from its bundle's folder, which is made first if need be.
    pub fn read<T>(&self, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let folder = self.place()?;
        if !folder.join(Manifest::FILE).exists() {
            let made = self.make(&folder);
            // Another process may have finished first.
            if !folder.join(Manifest::FILE).exists() {
                made.with_context(|| format!("cannot make the edition {}", self.name))?;
            }
        }
        read(&folder).with_context(|| {
            format!("{} is damaged; remove it, and it is made again", folder.display())
        })
    }

    pub fn is_made(&self) -> bool {
        self.place().is_ok_and(|folder| folder.join(Manifest::FILE).exists())
    }

    /// Each release's has a name of its own.
    fn place(&self) -> Result<PathBuf> {
        let path = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let general = || path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let cache = path("EYELEVEL_CACHE").or_else(|| Some(general()?.join("eyelevel")));
        let cache = cache.context("there is no home folder to keep it in; set EYELEVEL_CACHE")?;
        Ok(cache.join("models").join(format!("{}-{}", self.name, &sha256_hex(self.manifest)[..12])))
    }

    #[cfg(feature = "training")]
    fn make(&self, folder: &Path) -> Result<()> {
        use super::assembly::{Fitting, assemble};

        let manifest = Manifest::from_json(self.manifest)?;
        let bytes: u64 = manifest.members[1].weight_files().map(|file| file.bytes).sum();
        super::terminal::note(format_args!(
            "The first use of {} downloads {} from the Hugging Face Hub, about {} MB, and makes a model of it in {}. No draft is sent, and after that it works offline.",
            self.name,
            Fitting::of(self.adapter)?.encoder,
            // The hub has four bytes for each of ours.
            4 * bytes / 10_000_000 * 10,
            folder.display()
        ));
        assemble(
            self.manifest,
            &super::bundles::Model::Edition(self.quick),
            self.adapter,
            Path::new(""),
            folder,
        )
    }

    #[cfg(not(feature = "training"))]
    fn make(&self, _: &Path) -> Result<()> {
        anyhow::bail!(
            "this build downloads nothing; install it again without --no-default-features"
        )
    }
}
