//! One run from start to finish: epochs, validation, checkpoints and early stopping.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use eyelevel_core::bundle::{Manifest, sha256_hex};
use eyelevel_core::network::{Arrays, Part, fresh_head};
use eyelevel_core::{Architecture, HeadConfig, Tokenizer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::checkpoint::{self, Checkpoint, State};
use super::epochs::batches;
use super::examples::{Example, examples, warn_of_untaught_outputs};
use super::folder::Folder;
use super::learner::Learner;
use super::pace::Pace;
use super::progress::Progress;
use super::schedule::rate_share;
use super::{continuation, rehearsal, validation};
use crate::data::corpus::{Row, TrainingRows};
use crate::system::bundles::Edition;
use crate::system::{files, terminal};
use crate::training::encoder::EncoderFiles;
use crate::training::engine::Backend;
use crate::training::recipe::Settings;
use crate::training::run::{self, Base, FinishedRun, Identity, Origins, Parent, RunRecord, sealed};
use crate::training::scoring;

/// Of a new label in an epoch. A lone dismissal needs about this many.
const MOST_REPEATS: usize = 40;

/// What may differ between the sittings of one run.
pub struct Options {
    pub backend: Backend,
    /// In steps. Without it, the clock decides.
    pub checkpoint_every: Option<usize>,
    /// Once set, the run saves a checkpoint and returns.
    pub stop: &'static AtomicBool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Finished,
    Interrupted,
}

pub struct Job {
    name: String,
    pub origins: Origins,
    /// How many paragraphs to rehearse.
    rehearsed: u16,
    identity: Identity,
    base: Option<Base>,
    initial_weights: Arrays,
    tokenizer_json: Vec<u8>,
    examples: Vec<Example>,
    validation: Vec<Row>,
}

impl Job {
    /// Tokenizes the rows. `earlier` is the intermediate task whose encoder this run goes on from.
    pub fn prepare(
        name: &str,
        settings: Settings,
        mut encoder: EncoderFiles,
        earlier: Option<&FinishedRun>,
        rows: TrainingRows,
    ) -> Result<Self> {
        if settings.lowercase {
            encoder.lowercase()?;
        }
        let EncoderFiles { pretrained, tokenizer_json, bundle } = encoder;
        let layers = pretrained.config.layers;
        ensure!(
            settings.frozen_layers <= layers,
            "`frozen_layers` is {}, but the encoder has only {layers}",
            settings.frozen_layers
        );
        let architecture = Architecture::new(pretrained.config, settings.pooling, settings.window)?
            .with_head(head(&settings, bundle.as_ref()))?;
        let examples = examples(
            &rows.train,
            &Tokenizer::new(&tokenizer_json, &architecture)?,
            &architecture,
            settings.label_targets,
        )?;

        let mut initial_weights = earlier.map_or(Ok(pretrained.weights), FinishedRun::weights)?;
        let has_same_head = |bundle: &Manifest| {
            let theirs = &bundle.members[0].architecture;
            (theirs.pooling, theirs.head) == (architecture.pooling, architecture.head)
        };
        let mut origins = bundle.as_ref().map(Origins::of_bundle).unwrap_or_default();
        origins.add(earlier.iter().flat_map(|run| run.record.origins.sources.clone()));
        if let Some(bundle) = bundle.as_ref().filter(|it| earlier.is_none() && has_same_head(it)) {
            let (calibration, thresholds) = (bundle.calibration.clone(), bundle.thresholds.clone());
            origins.parent = Some(Parent { title: bundle.title(), calibration, thresholds });
        } else {
            ensure!(
                examples.iter().any(|example| example.in_every_epoch),
                "no positive training paragraph has any words"
            );
            initial_weights.0.retain(|name, _| Part::of(name) != Part::Head);
            let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
            initial_weights.0.extend(fresh_head(&architecture, || rng.random_range(-1.0..1.0)).0);
            warn_of_untaught_outputs(name, &settings, &rows.train);
        }
        settings.expect_no_dev_from("the bundle", bundle.is_some_and(|it| it.trained_on_dev))?;

        let validation: Vec<_> =
            rows.validation.iter().map(|row| (row.text.text(), row.labels.is_pcl())).collect();
        let mut inputs = serde_json::to_vec(&(&examples, validation))?;
        inputs.extend(earlier.iter().flat_map(|run| run.record.identity.sha256().into_bytes()));
        let inputs_sha256 = sha256_hex(&inputs);
        let identity = Identity { settings, architecture, inputs_sha256 };
        Ok(Self {
            name: name.into(),
            origins,
            rehearsed: 0,
            identity,
            base: None,
            initial_weights,
            tokenizer_json,
            examples,
            validation: rows.validation,
        })
    }

    /// Gives the encoder the adapter that the settings ask for, if any.
    pub fn add_adapter(&mut self, recipe_folder: &Path) -> Result<()> {
        let settings = &self.identity.settings;
        let Some(adapter) = settings.adapter else { return Ok(()) };
        let base = Base::new(&settings.encoder, recipe_folder, &self.initial_weights)?;
        let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
        // The head and the epochs have the first streams.
        rng.set_stream(u64::MAX);
        adapter.add_to(&mut self.initial_weights, settings.frozen_layers, &mut rng);
        let open = |folder| continuation::open(&recipe_folder.join(folder), &self.identity, &base);
        let earlier = settings.adapter_from.as_ref().map(open).transpose()?;

        self.depend_on(&base.sha256);
        self.base = Some(base);
        if let Some(earlier) = earlier {
            self.initial_weights.0.extend(earlier.stored_weights()?.0);
            self.depend_on(&earlier.record.identity.sha256());
            self.origins.add(earlier.record.sources());
            self.origins.learned.extend(earlier.record.origins.learned);
        }
        Ok(())
    }

    /// So that no checkpoint goes on from another start.
    fn depend_on(&mut self, sha256: &str) {
        let inputs = &mut self.identity.inputs_sha256;
        *inputs = sha256_hex(format!("{inputs}{sha256}").as_bytes());
    }

    /// With other settings that mean the same.
    pub fn recorded_as(mut self, settings: Settings) -> Self {
        self.identity.settings = settings;
        self
    }

    /// `by_default` is for a recipe that does not say.
    pub fn plan_rehearsal(&mut self, by_default: bool) -> Result<()> {
        let (wanted, has_parent) = (self.identity.settings.rehearse, self.origins.parent.is_some());
        ensure!(
            has_parent || wanted.unwrap_or(0) == 0,
            "`rehearse` needs a bundle as the `encoder`, with its own kind of head"
        );
        self.rehearsed =
            wanted.unwrap_or(if by_default && has_parent { rehearsal::PARAGRAPHS } else { 0 });
        Ok(())
    }

    /// They are no part of the run's identity, since scores differ in their last digits between machines.
    fn rehearsal(&self) -> Result<Vec<Example>> {
        if self.rehearsed == 0 {
            return Ok(Vec::new());
        }
        let Identity { settings, architecture, .. } = &self.identity;
        let tokenizer = || Tokenizer::new(&self.tokenizer_json, architecture);
        let rows =
            rehearsal::rows(self.rehearsed, &self.initial_weights, tokenizer()?, architecture)?;
        let mut added = examples(&rows, &tokenizer()?, architecture, settings.label_targets)?;
        // The new labels are repeated, or the rehearsal would drown them.
        let repeats = (added.len() / 2 / self.examples.len().max(1)).min(MOST_REPEATS);
        added.extend(std::iter::repeat_n(&self.examples, repeats).flatten().cloned());
        Ok(added)
    }

    pub fn rehearses(&self) -> bool {
        self.rehearsed > 0
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Starts, resumes or finds finished the run in `folder`.
    pub fn run(mut self, mut folder: Folder, options: &Options) -> Result<Outcome> {
        let path = &folder.path.clone();
        if let Some(finished) = FinishedRun::open(path)? {
            finished.record.identity.expect_same(&self.identity, path)?;
            terminal::note(format_args!(
                "`{}` has already finished in {}",
                self.name,
                path.display()
            ));
            return Ok(Outcome::Finished);
        }

        let rehearsal = self.rehearsal()?;
        let weights = std::mem::take(&mut self.initial_weights);
        let mut learner = Learner::new(
            weights,
            &self.identity.settings,
            &self.identity.architecture,
            &options.backend,
        );
        let mut state = if folder.checkpoint().exists() {
            let checkpoint = Checkpoint::read(&folder.checkpoint())?;
            self.expect_same_edition(&checkpoint.state, path)?;
            checkpoint.state.identity.expect_same(&self.identity, path)?;
            terminal::note(format_args!(
                "Resuming `{}` after step {}",
                self.name, checkpoint.state.steps_done
            ));
            checkpoint.restore(&mut learner)?
        } else {
            State::start(self.identity.clone())
        };
        self.origins.add(std::mem::take(&mut state.sources));
        self.origins.expect_as_claimed(&self.identity.settings)?;
        state.sources.clone_from(&self.origins.sources);
        self.examples.extend(rehearsal.into_iter().filter(|_| state.may_rehearse));
        ensure!(
            !batches(&self.examples, &self.identity.settings, 1).is_empty(),
            "no positive training paragraph has any words"
        );
        folder.rewind_log(state.log_bytes)?;
        folder.tidy(&[state.best()])?;

        terminal::note(format_args!("Training `{}` on {}", self.name, options.backend));
        match self.train(&mut learner, &mut state, &mut folder, options)? {
            Some(epochs_run) => {
                self.finish(&folder, &state, epochs_run).map(|()| Outcome::Finished)
            }
            None => Ok(Outcome::Interrupted),
        }
    }

    /// An edition's name outlives its weights, and a later one credits sources that the checkpoint lacks.
    fn expect_same_edition(&self, state: &State, folder: &Path) -> Result<()> {
        let settings = &self.identity.settings;
        let needs_it = settings.freezes_any() || (state.may_rehearse && self.rehearses());
        let is_new = self.origins.sources.iter().any(|it| it.open && !state.sources.contains(it));
        ensure!(
            !(needs_it && is_new && Edition::called(&settings.encoder).is_some()),
            "{} holds a run from an earlier version of `{1}`; put a copy of that release's models/{1} beside the recipe, or choose another --out",
            folder.display(),
            settings.encoder
        );
        Ok(())
    }

    /// Takes the first steps of the run without saving anything, and returns each with its time.
    pub fn time_steps(self, count: usize, backend: &Backend) -> Result<Vec<serde_json::Value>> {
        let Identity { settings, architecture, .. } = &self.identity;
        let mut learner = Learner::new(self.initial_weights, settings, architecture, backend);
        let batches = batches(&self.examples, settings, 1);
        let timed = |(step, batch): (usize, &Vec<&Example>)| {
            let started = Instant::now();
            learner.step(batch, step, rate_share(settings, step, batches.len(), []))?;
            Ok(json!({"seconds": started.elapsed().as_secs_f64(), "batch": batch}))
        };
        batches.iter().take(count).enumerate().map(timed).collect()
    }

    /// Returns the number of epochs run, unless it was interrupted.
    fn train(
        &self,
        learner: &mut Learner,
        state: &mut State,
        folder: &mut Folder,
        options: &Options,
    ) -> Result<Option<usize>> {
        let settings = &self.identity.settings;
        let steps_in_epoch = batches(&self.examples, settings, 1).len();
        let total = steps_in_epoch * settings.epochs;
        let mut progress = Progress::new(state.steps_done, total);
        let mut pace = Pace::start(options.checkpoint_every, Instant::now());
        let mut checkpoints_best = state.best();
        loop {
            let epochs_done = state.steps_done / steps_in_epoch;
            let stale = settings
                .patience
                .zip(state.best())
                .is_some_and(|(patience, best)| epochs_done.saturating_sub(best.epoch) >= patience);
            if epochs_done >= settings.epochs || stale {
                return Ok(Some(epochs_done));
            }

            let epoch = epochs_done + 1;
            for batch in
                &batches(&self.examples, settings, epoch)[state.steps_done % steps_in_epoch..]
            {
                let started = Instant::now();
                let losses = state.history.iter().map(|epoch| epoch.validation_loss);
                let metrics = learner.step(
                    batch,
                    state.steps_done,
                    rate_share(settings, state.steps_done, total, losses),
                )?;
                let took = started.elapsed();
                state.steps_done += 1;
                progress.step(epoch, &metrics, took);
                let mut line = json!(metrics);
                (line["step"], line["epoch"], line["seconds"]) =
                    (json!(state.steps_done), json!(epoch), json!(took.as_secs_f32()));
                folder.log(&line)?;

                let ends_epoch = state.steps_done.is_multiple_of(steps_in_epoch);
                if ends_epoch {
                    progress.aside(|| self.validate(learner, state, folder, epoch))?;
                }
                let stop = options.stop.load(Ordering::Relaxed);
                let now = Instant::now();
                let saves = stop || pace.is_due(state.steps_done, ends_epoch, now);
                if saves {
                    state.log_bytes = folder.log_bytes()?;
                    checkpoint::save(&folder.checkpoint(), state, learner)?;
                    checkpoints_best = state.best();
                    pace.saved(now, Instant::now());
                }
                if saves || ends_epoch {
                    folder.tidy(&[checkpoints_best, state.best()])?;
                }
                if stop {
                    return Ok(None);
                }
            }
        }
    }

    fn validate(
        &self,
        learner: &Learner,
        state: &mut State,
        folder: &mut Folder,
        epoch: usize,
    ) -> Result<()> {
        let scorer =
            learner.scorer(Tokenizer::new(&self.tokenizer_json, &self.identity.architecture)?)?;
        let scores = scoring::score_in_turn(&scorer, &self.identity.architecture, &self.validation)
            .context("validation failed; if the outputs are not finite, lower learning_rate and train into a new --out folder")?;
        let reached =
            validation::measure(epoch, self.identity.settings.outputs(), &self.validation, &scores);
        folder.log(&json!(reached))?;
        terminal::note(format_args!(
            "epoch {epoch}: validation average precision {:.4}, F1 {:.4}, loss {:.4}",
            reached.validation_average_precision, reached.validation_f1, reached.validation_loss
        ));

        state.history.push(reached);
        if state.best() == Some(reached) {
            // Under a new name, because the last checkpoint still points at the previous best.
            let (path, weights) =
                (folder.path.join(reached.weights_file()), learner.parameters.to_arrays()?);
            sealed::write(&path, &weights, Default::default())?;
        }
        Ok(())
    }

    fn finish(&self, folder: &Folder, state: &State, epochs_run: usize) -> Result<()> {
        let best = state.best().context("the checkpoint records no validated epoch")?;
        files::write(&folder.path.join(run::TOKENIZER_FILE), &self.tokenizer_json)?;
        let record = RunRecord {
            format: if self.base.is_some() { run::FORMAT_WITH_ADAPTER } else { run::FORMAT },
            member: self.name.clone(),
            terms: self.origins.terms(),
            origins: self.origins.clone(),
            identity: self.identity.clone(),
            epochs_run,
            best,
            base: self.base.clone(),
        };
        files::write_json(&folder.path.join(run::RECORD_FILE), &record)?;
        if folder.checkpoint().exists() {
            files::remove(&folder.checkpoint())?;
        }
        folder.tidy(&[Some(best)])?;
        terminal::note(format_args!(
            "Finished `{}` after {}, and kept epoch {} in {}",
            self.name,
            terminal::counted(epochs_run, "epoch"),
            best.epoch,
            folder.path.display()
        ));
        Ok(())
    }
}

/// A recipe that is silent on `sentences` or `advice` keeps what a bundle's head has of them.
fn head(settings: &Settings, bundle: Option<&Manifest>) -> HeadConfig {
    let mut head = settings.head();
    let is_silent = settings.sentences.is_none() && head == HeadConfig::default();
    let theirs = bundle.map(|bundle| &bundle.members[0].architecture);
    if let Some(theirs) = theirs.filter(|it| it.head.sentences && it.pooling == settings.pooling) {
        head.sentences |= is_silent;
        head.advice |= head.sentences && settings.advice.is_none() && theirs.head.advice;
    }
    head
}
