//! One member's run from start to finish: epochs, validation, checkpoints and early stopping.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use eyelevel_core::bundle::sha256_hex;
use eyelevel_core::network::{Arrays, fresh_head};
use eyelevel_core::{Architecture, Tokenizer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::checkpoint::{self, Checkpoint, State};
use super::epochs::batches;
use super::examples::{Example, examples};
use super::folder::Folder;
use super::learner::Learner;
use super::progress::Progress;
use crate::corpus::{Row, TERMS, TrainingRows};
use crate::device::Backend;
use crate::evaluation::{average_precision, pcl_points};
use crate::model::{block_on, score_rows};
use crate::recipe::Settings;
use crate::run::{self, Best, FinishedRun, Identity, Record};
use crate::{encoder, files, terminal};

/// What may differ between the sittings of one run.
pub struct Options {
    pub backend: Backend,
    pub checkpoint_every: usize,
    /// Once set, the run saves a checkpoint and returns.
    pub stop: &'static AtomicBool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Finished,
    Interrupted,
}

pub struct Job<'a> {
    name: &'a str,
    identity: Identity,
    initial_weights: Arrays,
    tokenizer_json: Vec<u8>,
    examples: Vec<Example>,
    validation: &'a [Row],
}

impl<'a> Job<'a> {
    /// Loads the encoder, looking for a folder of its name under `base`, and tokenizes the rows.
    pub fn prepare(
        name: &'a str,
        settings: Settings,
        base: &Path,
        rows: &'a TrainingRows,
    ) -> Result<Self> {
        let encoder::EncoderFiles { pretrained, tokenizer_json } =
            encoder::load(&settings.encoder, base)?;
        let layers = pretrained.config.layers;
        ensure!(
            settings.frozen_layers <= layers,
            "`frozen_layers` is {}, but the encoder has only {layers}",
            settings.frozen_layers
        );
        let architecture = Architecture::new(pretrained.config, settings.pooling, settings.window)?;
        let examples = examples(
            &rows.train,
            &Tokenizer::new(&tokenizer_json, &architecture)?,
            settings.label_targets,
        )?;
        ensure!(
            examples.iter().any(|example| example.is_pcl),
            "no PCL paragraph of the train split has any words"
        );

        let mut initial_weights = pretrained.weights;
        let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
        initial_weights.0.extend(fresh_head(&architecture, || rng.random_range(-1.0..1.0)).0);

        let validation: Vec<_> =
            rows.validation.iter().map(|row| (row.text.text(), row.labels.is_pcl())).collect();
        let inputs_sha256 = sha256_hex(&serde_json::to_vec(&(&examples, validation))?);
        let identity = Identity { settings, architecture, inputs_sha256 };
        Ok(Self {
            name,
            identity,
            initial_weights,
            tokenizer_json,
            examples,
            validation: &rows.validation,
        })
    }

    /// Starts, resumes or finds finished the run in `path`.
    pub fn run(mut self, path: &Path, options: &Options) -> Result<Outcome> {
        let mut folder = Folder::claim(path)?;
        if let Some(finished) = FinishedRun::open(path)? {
            self.expect_same_run(&finished.record.identity, path)?;
            terminal::note(format_args!(
                "`{}` has already finished in {}",
                self.name,
                path.display()
            ));
            return Ok(Outcome::Finished);
        }

        let weights = std::mem::take(&mut self.initial_weights);
        let mut learner = Learner::new(
            weights,
            &self.identity.settings,
            &self.identity.architecture,
            &options.backend,
        );
        let mut state = if folder.checkpoint().exists() {
            let checkpoint = Checkpoint::read(&folder.checkpoint())?;
            self.expect_same_run(&checkpoint.state.identity, path)?;
            terminal::note(format_args!(
                "Resuming `{}` after step {}",
                self.name, checkpoint.state.steps_done
            ));
            checkpoint.restore(&mut learner)?
        } else {
            State::start(self.identity.clone())
        };
        folder.rewind_log(state.log_bytes)?;
        folder.tidy(state.best)?;

        terminal::note(format_args!("Training `{}` on {}", self.name, options.backend));
        match self.train(&mut learner, &mut state, &mut folder, options)? {
            Some(epochs_run) => {
                self.finish(&folder, &state, epochs_run).map(|()| Outcome::Finished)
            }
            None => Ok(Outcome::Interrupted),
        }
    }

    /// Takes the first steps of the run without saving anything, and returns each with its time.
    pub fn time_steps(self, count: usize, backend: &Backend) -> Result<Vec<serde_json::Value>> {
        let Identity { settings, architecture, .. } = &self.identity;
        let mut learner = Learner::new(self.initial_weights, settings, architecture, backend);
        let batches = batches(&self.examples, settings, 1);
        let timed = |(step, batch): (usize, &Vec<&Example>)| {
            let started = Instant::now();
            learner.step(batch, step, batches.len())?;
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
        loop {
            let epochs_done = state.steps_done / steps_in_epoch;
            let stale = settings
                .patience
                .zip(state.best)
                .is_some_and(|(patience, best)| epochs_done.saturating_sub(best.epoch) >= patience);
            if epochs_done >= settings.epochs || stale {
                return Ok(Some(epochs_done));
            }

            let epoch = epochs_done + 1;
            for batch in
                &batches(&self.examples, settings, epoch)[state.steps_done % steps_in_epoch..]
            {
                let started = Instant::now();
                let metrics = learner.step(batch, state.steps_done, total)?;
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
                if stop || ends_epoch || state.steps_done.is_multiple_of(options.checkpoint_every) {
                    state.log_bytes = folder.log_bytes()?;
                    checkpoint::save(&folder.checkpoint(), state, learner)?;
                    folder.tidy(state.best)?;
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
        let scores = score_rows(self.validation, |texts| Ok(block_on(scorer.score(texts))?))
            .context("validation failed; if the outputs are not finite, lower learning_rate and train into a new --out folder")?;
        let reached = Best {
            epoch,
            validation_average_precision: average_precision(&pcl_points(self.validation, &scores)),
        };
        folder.log(&json!(reached))?;
        terminal::note(format_args!(
            "epoch {epoch}: validation average precision {:.4}",
            reached.validation_average_precision
        ));

        if state.best.is_none_or(|best| {
            reached.validation_average_precision > best.validation_average_precision
        }) {
            // Under a new name, because the last checkpoint still points at the previous best.
            files::write(
                &folder.path.join(reached.weights_file()),
                &learner.parameters.to_arrays()?.to_safetensors(None)?,
            )?;
            state.best = Some(reached);
        }
        Ok(())
    }

    fn finish(&self, folder: &Folder, state: &State, epochs_run: usize) -> Result<()> {
        let best = state.best.context("the checkpoint records no validated epoch")?;
        files::write(&folder.path.join(run::TOKENIZER_FILE), &self.tokenizer_json)?;
        let record = Record {
            format: run::FORMAT,
            member: self.name.into(),
            terms: TERMS.into(),
            identity: self.identity.clone(),
            epochs_run,
            best,
        };
        files::write_json(&folder.path.join(run::RECORD_FILE), &record)?;
        std::fs::remove_file(folder.checkpoint()).context("cannot remove the last checkpoint")?;
        terminal::note(format_args!(
            "Finished `{}` after {}, and kept epoch {} in {}",
            self.name,
            terminal::counted(epochs_run, "epoch"),
            best.epoch,
            folder.path.display()
        ));
        Ok(())
    }

    fn expect_same_run(&self, stored: &Identity, path: &Path) -> Result<()> {
        if *stored == self.identity {
            return Ok(());
        }
        let (then, now) = (json!(stored.settings), json!(self.identity.settings));
        let changed =
            then.as_object().into_iter().flatten().filter(|(key, value)| now[key] != **value);
        let changes: Vec<_> = changed.map(|(key, value)| format!("{key} was {value}")).collect();
        let difference = if changes.is_empty() {
            "other data or another encoder".into()
        } else {
            format!("other settings ({})", changes.join(", "))
        };
        bail!(
            "{} holds a run with {difference}; put that back, or choose another --out",
            path.display()
        )
    }
}
