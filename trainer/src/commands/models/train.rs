//! `eyelevel train`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::data::corpus::Corpus;
use crate::release::lessons;
use crate::system::device::DeviceChoice;
use crate::system::hub::revisions;
use crate::system::interrupt::{self, INTERRUPTED};
use crate::system::{files, terminal};
use crate::training::engine::Backend;
use crate::training::fine_tuning::{Options, Outcome, Sources};
use crate::training::recipe::{self, Member};

/// Fine-tune the members of a recipe. The same command resumes a run that was stopped
#[derive(clap::Args)]
#[command(mut_arg("path", Corpus::optional))]
pub struct Train {
    /// A TOML recipe, such as trainer/recipes/minilm.toml
    pub recipe: PathBuf,
    #[command(flatten)]
    pub corpus: Corpus,
    /// The folder with the side corpora, backtranslations, transfer text and pool that the recipe names [default: --data]
    #[arg(long, value_name = "DIR")]
    extra: Option<PathBuf>,
    /// Each member gets a folder in here
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Train only this member
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// Where to train. `flex` is the CPU without libtorch
    #[arg(long, default_value = "auto", value_name = "auto|cpu|cuda[:N]|flex")]
    device: DeviceChoice,
    /// Check the recipe, its data and its models, and list its members without training them
    #[arg(long)]
    dry_run: bool,
    /// Save a checkpoint after so many steps, and after each epoch [default: every two minutes]
    #[arg(long, value_name = "STEPS", value_parser = clap::value_parser!(u32).range(1..))]
    checkpoint_every: Option<u32>,
}

impl Train {
    pub fn run(self) -> Result<ExitCode> {
        Ok(self.train(&self.members()?)?.unwrap_or(ExitCode::SUCCESS))
    }

    pub fn members(&self) -> Result<Vec<Member>> {
        let mut members = recipe::read(&self.recipe)?;
        if let Some(name) = &self.member {
            let names =
                members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>().join(", ");
            members.retain(|member| member.name == *name);
            ensure!(!members.is_empty(), "the recipe has no member `{name}`; it has {names}");
        }
        Ok(members)
    }

    pub fn sources(&self) -> Sources<'_> {
        Sources {
            corpus: &self.corpus,
            extra: self.extra.as_deref().unwrap_or(self.corpus.folder()),
            recipe_folder: files::folder_of(&self.recipe),
            teach: lessons::teach,
        }
    }

    /// Returns an exit code if it stops before the members have finished.
    pub fn train(&self, members: &[Member]) -> Result<Option<ExitCode>> {
        let backend = Backend::open(self.device)?;
        let sources = self.sources();
        revisions::resume(&self.out)?;
        check(members, &sources)?;
        if self.dry_run {
            terminal::print(|out| {
                members.iter().try_for_each(|member| writeln!(out, "{}", member.name))
            })?;
            return Ok(Some(ExitCode::SUCCESS));
        }

        revisions::record(&self.out)?;
        // Until now there was nothing to save, and Ctrl-C just ended the process.
        let stop = interrupt::save_first().context("cannot listen for Ctrl-C")?;
        let options = Options {
            backend,
            checkpoint_every: self.checkpoint_every.map(|steps| steps as usize),
            stop,
        };
        for member in members {
            let outcome = sources.train(member, &self.out, &options);
            if outcome.with_context(|| format!("cannot train `{}`", member.name))?
                == Outcome::Interrupted
            {
                terminal::note("Stopped, with a checkpoint saved. Run the same command to go on.");
                return Ok(Some(ExitCode::from(INTERRUPTED)));
            }
        }
        Ok(None)
    }
}

/// Reports every member's trouble at once, and each kind of trouble once.
fn check(members: &[Member], sources: &Sources) -> Result<()> {
    let mut problems = BTreeMap::<String, Vec<&str>>::new();
    for member in members {
        if let Err(error) = sources.check(member) {
            problems.entry(format!("{error:#}")).or_default().push(&member.name);
        }
    }
    let lines: Vec<_> = problems
        .iter()
        .map(|(problem, names)| format!("cannot train `{}`: {problem}", names.join("`, `")))
        .collect();
    ensure!(lines.is_empty(), "{}", lines.join("\n"));
    Ok(())
}
