//! `eyelevel add-to-site`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::checking::hosting::{Hosted, THOROUGH_LIST};
use crate::system::bundles::Model;
use crate::system::{files, terminal};

/// Put models into a built page, to host it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  eyelevel add-to-site dist open-thorough\n  eyelevel add-to-site site open research"
)]
pub struct AddToSite {
    /// The built page
    #[arg(value_name = "DIR")]
    site: PathBuf,
    /// An edition's name, or a bundle's folder. A thorough bundle is offered beside its edition, and any other becomes the default
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,
}

impl AddToSite {
    pub fn run(self) -> Result<()> {
        let list = self.site.join(THOROUGH_LIST);
        ensure!(
            list.is_file(),
            "{} is not a page of this release; name dist/ once it is built, or the archive's site/",
            self.site.display()
        );
        for name in &self.models {
            let model = Model::named(name, Path::new(""));
            let hosted =
                Hosted::of(&model).with_context(|| format!("cannot use {model} as a model"))?;
            let (folder, all) = (self.site.join(&hosted.folder), &hosted.files);
            let is_there = |(path, contents): &(String, std::borrow::Cow<[u8]>)| {
                files::read(&folder.join(path)).is_ok_and(|there| there == **contents)
            };
            if !all.iter().all(is_there) {
                ensure!(
                    files::expect_free(&folder).is_ok(),
                    "{} holds another model; remove it first",
                    folder.display()
                );
                files::write_folder(&folder, |folder| {
                    all.iter().try_for_each(|(path, it)| files::write(&folder.join(path), it))
                })?;
            }
            files::write(&list, &hosted.listed_in(&files::read(&list)?)?)?;
            terminal::note(format_args!("{model} is in {}", folder.display()));
        }
        Ok(())
    }
}
