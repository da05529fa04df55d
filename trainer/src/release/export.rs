//! Quantizes finished runs, and calibrates them as one bundle.

use std::num::NonZeroU8;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use eyelevel_core::bundle::{Decisions, FileEntry, Manifest, Member, quantize};
use eyelevel_core::{Calibration, PclThresholds, PerCategory, Platt, Scores, Thresholds};

use super::bundle::{self, Bundle, Contents};
use super::evaluation::{calibrate, recalibrate};
use super::harm;
use super::joining::First;
use super::validation::{ACCEPTED_LOSS, Validation};
use crate::data::corpus::{Corpus, Row, Split, TrainingRows};
use crate::data::metrics::pcl_average_precision;
use crate::system::assembly::ADAPTER_FILE;
use crate::system::bundles::Model;
use crate::system::{files, terminal};
use crate::training::engine::Backend;
use crate::training::recipe::{MemberSettings, Outputs};
use crate::training::run::{FinishedRun, Origins, common_split};
use crate::training::scoring;

pub struct Wishes {
    /// Whether to write a model that has lost many of its parent's clear cases.
    pub accepts_loss: bool,
    /// Without one, the members' names.
    pub name: Option<String>,
    pub version: String,
    /// A quick model for the runs to join.
    pub joins: Option<Model>,
    /// How many times each run then counts, if more than once.
    pub votes: Option<NonZeroU8>,
}

/// `prose` is more validation, which may be empty. `labels` is its file, unless the runs name that.
pub fn write_bundle(
    runs: &[FinishedRun],
    corpus: &Corpus,
    prose: Vec<Row>,
    labels: Option<&Path>,
    wishes: Wishes,
    out: &Path,
) -> Result<()> {
    runs.iter().try_for_each(|run| expect_exportable(&run.record.member, run.settings()))?;
    let split = common_split(runs.iter().map(|run| &run.record))?;
    let mut first = wishes.joins.as_ref().map(First::read).transpose()?;
    let leader = first.as_ref().map(|it| it.bundle.manifest.clone());
    if let Some(leader) = &leader {
        ensure!(
            Split::of_bundle(leader)? == split,
            "{} holds out other validation paragraphs; train with its `split`",
            leader.title()
        );
    }
    let origins = origins(runs, leader.as_ref(), corpus, &prose, labels)?;
    // Decisions are fitted to their parent's thresholds, so those stay.
    let remembers = runs.iter().any(|run| run.settings().remember);
    ensure!(
        !remembers || (runs.len() == 1 && first.is_none()),
        "a member with `remember` cannot be averaged; export it alone"
    );
    let data = match origins.parent {
        Some(_) if remembers => TrainingRows::default(),
        Some(_) => corpus.for_adapting(split)?,
        None => corpus.training(split)?,
    };
    warn_of_changed_data(runs, &data);
    let validation = Validation::new(data.validation, prose, &origins);
    let rows = &validation.rows;
    ensure!(
        origins.parent.is_some() || rows.iter().any(|row| row.labels.is_pcl()),
        "there are no patronizing paragraphs to calibrate on that the model has not learned; give the --data or the --prose that it was validated on"
    );

    if !rows.is_empty() {
        terminal::note(format_args!(
            "Scoring {} validation paragraphs before and after quantizing",
            rows.len()
        ));
    }
    let mut bundle = uncalibrated_bundle(runs, leader.as_ref(), &wishes, &origins)?;
    let checker = bundle.uncalibrated(&bundle.manifest.members)?;
    let mut raw = scoring::score(&checker, rows)?;
    if validation.is_evidence() {
        report_quantization_cost(rows, &full_precision_scores(runs, rows)?, &raw);
    } else if !rows.is_empty() {
        terminal::note(
            "Those are too few to measure the model on, so its manifest gives no figures",
        );
    }
    if let Some(first) = &mut first {
        raw = first.lead(&mut bundle, rows, &raw, wishes.votes)?;
    }

    let manifest = &mut bundle.manifest;
    validation.fit(manifest, &raw, |rows, scores| match &origins.parent {
        Some(parent) if remembers => (parent.calibration.clone(), parent.thresholds.clone()),
        Some(parent) => recalibrate(parent, rows, scores),
        None => {
            if !validation.is_evidence() {
                terminal::note(
                    "Its thresholds rest on those few too; label more, or train from a bundle, whose own are kept",
                );
            }
            calibrate(rows, scores)
        }
    });
    if let Some(first) = first {
        first.set_bar(manifest, rows, &raw);
    }
    if let Some((parent, flags)) =
        origins.parent.as_ref().zip(runs[0].record.origins.parents_flags.as_ref())
    {
        harm::compare(&checker, manifest, (&parent.title, flags), wishes.accepts_loss)?;
    }
    manifest.split = Some(split.name().into());
    manifest.own_labels = corpus.is_own();
    manifest.trained_on_dev = runs.iter().any(|run| run.settings().train_on_dev)
        || leader.is_some_and(|it| it.trained_on_dev);
    bundle.write(out)?;
    // With the manifest, it is all that a thorough edition has to ship.
    if let ([run], Some(_)) = (runs, &wishes.joins)
        && let Some((adapter, base)) = run.settings().adapter.zip(run.record.base.as_ref())
    {
        files::write(
            &out.join(ADAPTER_FILE),
            &base.fitting(adapter).with(&run.stored_weights()?)?,
        )?;
    }
    Ok(())
}

/// Those of the runs, of any `leader` that they join, and of what the bundle is calibrated on.
fn origins(
    runs: &[FinishedRun],
    leader: Option<&Manifest>,
    corpus: &Corpus,
    prose: &[Row],
    labels: Option<&Path>,
) -> Result<Origins> {
    let mut origins = leader.map(Origins::of_bundle).unwrap_or_default();
    for run in runs {
        origins.add(run.record.sources());
        origins.learned.extend(run.record.origins.learned.clone());
    }
    let (settings, parent) = (runs[0].settings(), &runs[0].record.origins.parent);
    origins.add(corpus.source(|name| settings.credit(name)));
    origins.add_prose(prose, settings);
    if let Some(file) = labels {
        origins.add_named(&file.to_string_lossy(), settings);
    }
    let is_common = runs.iter().all(|run| run.record.origins.parent == *parent);
    origins.parent = parent.clone().filter(|_| is_common && leader.is_none());
    for run in runs {
        origins
            .expect_as_claimed(run.settings())
            .with_context(|| format!("cannot export `{}`", run.record.member))?;
    }
    Ok(origins)
}

fn warn_of_changed_data(runs: &[FinishedRun], data: &TrainingRows) {
    let now = data.sha256();
    for run in runs
        .iter()
        .filter(|run| run.record.origins.data_sha256.as_ref().is_some_and(|then| *then != now))
    {
        terminal::warning(format_args!(
            "--data has changed since `{}` was trained, and the model knows nothing of the changes; train it again into a new --out",
            run.record.member
        ));
    }
}

fn uncalibrated_bundle(
    runs: &[FinishedRun],
    leader: Option<&Manifest>,
    wishes: &Wishes,
    origins: &Origins,
) -> Result<Bundle> {
    let leading = leader.map_or(&[][..], |it| &it.members);
    let (mut members, mut contents) = (Vec::<Member>::new(), Contents::new());
    for run in runs {
        let mut name = run.record.member.clone();
        // Runs of one recipe with different seeds share a member's name.
        while leading.iter().chain(&members).any(|member| member.name == name) {
            name = format!("{name}-{}", members.len() + 1);
        }
        let (weights, tokenizer) = (quantize(&run.weights()?)?, run.tokenizer_json()?);
        let architecture = run.record.identity.architecture.clone();
        let mut member = bundle::member(&name, architecture, &weights, tokenizer, &mut contents);
        if let Some(decisions) = run.decisions()? {
            let (path, bytes) =
                (format!("{name}/{}", Decisions::FILE), decisions.to_safetensors()?);
            member.decisions = Some(FileEntry::new(path.clone(), &bytes));
            contents.insert(path, bytes);
        }
        members.push(member);
    }
    let name = wishes.name.clone().unwrap_or_else(|| {
        Vec::from_iter(leading.iter().chain(&members).map(|it| &*it.name)).join("+")
    });
    let mut manifest = Manifest::new(
        name,
        wishes.version.clone(),
        origins.terms(),
        members,
        Calibration::new(Platt::IDENTITY, PerCategory::from_fn(|_| Platt::IDENTITY)),
        Thresholds::new(
            PclThresholds { low: 0.5, normal: 0.5, high: 0.5 },
            PerCategory::from_fn(|_| 0.5),
            0.5,
        ),
    );
    (manifest.sources, manifest.learned) = (origins.sources.clone(), origins.learned.clone());
    Ok(Bundle { manifest, contents })
}

pub fn expect_exportable(name: &str, settings: &MemberSettings) -> Result<()> {
    ensure!(
        !settings.features,
        "`{name}` needs sentence features, which the page cannot compute. Such a member reaches the browser by distillation: `eyelevel score` saves its scores for a student to learn from"
    );
    ensure!(
        settings.outputs() == Outputs::ALL,
        "`{name}` has not learned all three outputs, which a bundle needs for its findings. Train it with `pcl_weight`, `category_weight` and `span_weight` above 0, or measure it with `eyelevel score` and `eyelevel eval --scores`"
    );
    Ok(())
}

pub fn full_precision_scores(runs: &[FinishedRun], rows: &[Row]) -> Result<Vec<Scores>> {
    let (backend, mut by_member) = (Backend::flex(), Vec::new());
    for run in runs {
        let scorer = run.scorer(backend.engine())?;
        by_member.push(scoring::score_in_turn(&scorer, &run.record.identity.architecture, rows)?);
    }
    Ok(Scores::mean_by_paragraph(&by_member))
}

fn report_quantization_cost(rows: &[Row], full: &[Scores], int8: &[Scores]) {
    let [full, int8] = [full, int8].map(|scores| pcl_average_precision(rows, scores));
    terminal::note(format_args!(
        "Validation average precision: {full:.4} in f32, {int8:.4} in int8"
    ));
    if full - int8 > ACCEPTED_LOSS {
        terminal::warning(format_args!(
            "int8 costs this model more than {ACCEPTED_LOSS} of average precision"
        ));
    }
}
