//! `eyelevel distill`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::train::Train;
use crate::evaluation::{average_precision, pcl_points};
use crate::export::{self, Title};
use crate::recipe::{self, BundleKeys, Settings};
use crate::run::FinishedRun;
use crate::{files, terminal};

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
        ensure!(
            !try_mean || members.len() > 1,
            "`try_mean` needs several members; add one, or leave out `try_mean` or --member"
        );
        ensure!(
            !try_mean || settings().all(|one| settings().all(|other| start_alike(one, other))),
            "`try_mean` needs members with the same `encoder`, `lowercase`, `window`, `pooling` and head"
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
        let mut candidates = Vec::new();
        let mut consider = |label: &str, run: FinishedRun, merit: f64| {
            terminal::note(format_args!(
                "{label} has a validation average precision of {merit:.4}"
            ));
            candidates.push((run, merit));
        };
        for run in &runs {
            let merit = run.record.best.validation_average_precision;
            consider(&format!("`{}`", run.record.member), run.clone(), merit);
        }
        if try_mean {
            let mean = FinishedRun::mean(&runs)?;
            let rows = training.corpus.training(mean.settings().split)?.validation;
            let scores = export::full_precision_scores(std::slice::from_ref(&mean), &rows)?;
            consider(
                "The mean of their weights",
                mean,
                average_precision(&pcl_points(&rows, &scores)),
            );
        }
        let best = candidates.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let (best, _) = best.context("the recipe has no members")?;
        export::write_bundle(&[best], &training.corpus, Title { name, version }, &bundle)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Whether the two have one network and one tokenizer, so that their weights can be averaged.
fn start_alike(one: &Settings, other: &Settings) -> bool {
    let start =
        |it: &Settings| (it.encoder.clone(), it.lowercase, it.window, it.pooling, it.head());
    start(one) == start(other)
}
