//! `eyelevel distill`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::train::Train;
use crate::run::FinishedRun;
use crate::{export, files, recipe, terminal};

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
        let (members, title) = (training.members()?, recipe::title(&training.recipe)?);
        let bundle = bundle.unwrap_or_else(|| training.out.join("bundle"));
        let settings =
            || members.iter().flat_map(|member| &member.trials).map(|trial| &trial.settings);
        ensure!(
            settings().any(|settings| !settings.teachers.is_empty()),
            "no member has `teachers`; name folders written by `eyelevel score`, or use `eyelevel train`"
        );
        ensure!(
            settings().all(|one| settings().all(|other| one.split == other.split)),
            "students are compared on validation, so they need the same `split`"
        );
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
        let merit = |run: &FinishedRun| run.record.best.validation_average_precision;
        for run in &runs {
            terminal::note(format_args!(
                "`{}` has a validation average precision of {:.4}",
                run.record.member,
                merit(run)
            ));
        }
        let best = runs.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b)));
        let best = best.context("the recipe has no members")?;
        export::write_bundle(&[best], &training.corpus, title, &bundle)?;
        Ok(ExitCode::SUCCESS)
    }
}
