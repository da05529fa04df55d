//! `eyelevel train`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::corpus::Corpus;
use crate::device::DeviceChoice;
use crate::train::{Job, Options, Outcome};
use crate::{files, recipe, terminal};

/// What shells report for a command ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

static STOP: AtomicBool = AtomicBool::new(false);

/// Fine-tune the members of a recipe. The same command resumes a run that was stopped
#[derive(clap::Args)]
pub struct Train {
    /// A TOML recipe, such as trainer/recipes/minilm.toml
    recipe: PathBuf,
    #[command(flatten)]
    corpus: Corpus,
    /// Each member gets a folder in here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Train only this member
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// Where to train. `flex` is the CPU without libtorch
    #[arg(long, default_value = "auto", value_name = "auto|cpu|cuda[:N]|flex")]
    device: DeviceChoice,
    /// Steps between checkpoints
    #[arg(long, default_value_t = 100, value_name = "STEPS", value_parser = clap::value_parser!(u32).range(1..))]
    checkpoint_every: u32,
}

impl Train {
    pub fn run(self) -> Result<ExitCode> {
        let mut members = recipe::read(&self.recipe)?;
        if let Some(name) = &self.member {
            let names = members.keys().cloned().collect::<Vec<_>>().join(", ");
            ensure!(
                members.contains_key(name),
                "the recipe has no member `{name}`; it has {names}"
            );
            members.retain(|member, _| member == name);
        }
        let backend = self.device.open()?;
        let rows = self.corpus.training()?;
        let options =
            Options { backend, checkpoint_every: self.checkpoint_every as usize, stop: &STOP };

        for (index, (name, settings)) in members.into_iter().enumerate() {
            let train = || {
                let job = Job::prepare(&name, settings, files::folder_of(&self.recipe), &rows)?;
                // Until there is something to save, Ctrl-C just ends the process.
                if index == 0 {
                    stop_on_interrupt()?;
                }
                job.run(&self.out.join(&name), &options)
            };
            if train().with_context(|| format!("cannot train `{name}`"))? == Outcome::Interrupted {
                terminal::note("Stopped, with a checkpoint saved. Run the same command to go on.");
                return Ok(ExitCode::from(INTERRUPTED));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn stop_on_interrupt() -> Result<()> {
    let mut first: Option<Instant> = None;
    let handler = move || match first {
        None => {
            first = Some(Instant::now());
            STOP.store(true, Ordering::Relaxed);
            terminal::note(
                "\nSaving a checkpoint after this step. Press Ctrl-C again to quit at once.",
            );
        }
        // Wrappers such as `timeout` deliver one interrupt twice.
        Some(first) if first.elapsed() < Duration::from_millis(500) => {}
        // SAFETY: `_exit` only ends the process. `exit` would first tear libtorch down under the step.
        Some(_) => unsafe { libc::_exit(INTERRUPTED.into()) },
    };
    ctrlc::set_handler(handler).context("cannot listen for Ctrl-C")
}
