//! `eyelevel add-to-site`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use eyelevel_core::bundle::FileEntry;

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
            let unusable = || format!("cannot use {model} as a model");
            let hosted = Hosted::of(&model).with_context(unusable)?;
            let folder = self.site.join(&hosted.folder);
            let is_there = |file: &FileEntry| {
                files::read(&folder.join(&file.path)).is_ok_and(|it| file.verify(&it).is_ok())
            };
            if !hosted.files.iter().all(is_there) {
                ensure!(
                    files::expect_free(&folder).is_ok(),
                    "{} holds another model; remove it first",
                    folder.display()
                );
                files::write_folder(&folder, |folder| {
                    hosted.files.iter().try_for_each(|file| {
                        files::write(
                            &folder.join(&file.path),
                            &model.verified(file).with_context(unusable)?,
                        )
                    })
                })?;
            }
            files::write(&list, &hosted.listed_in(&files::read(&list)?)?)?;
            terminal::note(format_args!("{model} is in {}", folder.display()));
        }
        Ok(())
    }
}
