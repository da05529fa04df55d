//! `eyelevel distill`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::train::Train;
use crate::release::export::{self, Wishes};
use crate::release::students;
use crate::system::files;
use crate::training::recipe::{self, BundleKeys};
use crate::training::run::FinishedRun;

/// Train a recipe's students from their teachers' saved scores, and export the best as a bundle
#[derive(clap::Args)]
pub struct Distill {
    #[command(flatten)]
    training: Train,
    /// The bundle's folder, which must be new or empty [default: `bundle` in --out]
    #[arg(long, value_name = "DIR")]
    bundle: Option<PathBuf>,
}

impl Distill {
    pub fn run(self) -> Result<ExitCode> {
        let Self { training, bundle } = self;
        let members = training.members()?;
        let BundleKeys { name, version, try_mean } = recipe::bundle_keys(&training.recipe)?;
        let bundle = bundle.unwrap_or_else(|| training.out.join("bundle"));
        students::expect_comparable(&members, try_mean)?;
        for member in &members {
            ensure!(
                training.out.join(&member.name) != bundle,
                "the member `{}` and the bundle would share a folder; choose another --bundle",
                member.name
            );
            for trial in &member.trials {
                export::expect_exportable(&member.name, &trial.settings)?;
            }
        }
        files::expect_free(&bundle)?;
        if let Some(stopped) = training.train(&members)? {
            return Ok(stopped);
        }

        let folders: Vec<_> =
            members.iter().map(|member| training.out.join(&member.name)).collect();
        let runs = FinishedRun::find_all(&folders)?;
        let prose = training.sources().real_prose(runs[0].settings())?;
        let prose = prose.map_or_else(Vec::new, |prose| prose.validation);
        let best = students::best(&runs, try_mean, &training.corpus, &prose)?;
        export::write_bundle(
            &[best],
            &training.corpus,
            prose,
            None,
            Wishes { accepts_loss: false, name, version, joins: None, votes: None },
            &bundle,
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
