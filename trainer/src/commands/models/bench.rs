//! `eyelevel bench`: our side of scripts/bench, and the inputs that it gives the peers too.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use eyelevel_core::bundle::Manifest;
use eyelevel_core::text::Canonical;
use eyelevel_core::{Sensitivity, Tokenizer};
use serde_json::json;

use crate::data::corpus::{Corpus, Row};
use crate::release::{agreement, lessons};
use crate::system::bundles::OPEN;
use crate::system::device::DeviceChoice;
use crate::system::{files, terminal};
use crate::training::engine::Backend;
use crate::training::fine_tuning::Sources;
use crate::training::recipe;

/// For scripts/bench and scripts/gpu-check only. Its flags and output may change.
#[derive(clap::Subcommand)]
pub enum Bench {
    /// Time the first steps of a recipe's first member, and print them with their batches
    Steps {
        recipe: PathBuf,
        #[command(flatten)]
        corpus: Corpus,
        #[arg(long)]
        count: usize,
        #[arg(long, default_value = "cpu")]
        device: DeviceChoice,
    },
    /// Print texts from the test split, with the token ids of their windows in the open edition
    Paragraphs {
        #[command(flatten)]
        corpus: Corpus,
        #[arg(long)]
        length: Length,
    },
    /// Compare the CPU's scores for the validation paragraphs with those in f32, on the open edition
    Agreement {
        #[command(flatten)]
        corpus: Corpus,
    },
    /// For each line of standard input, a paragraph as a JSON string, print the open edition's milliseconds on it
    Latency,
    /// Write the open edition to a folder
    Bundle { out: PathBuf },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Length {
    /// The first nine words of each paragraph
    Headlines,
    /// The paragraphs that fit one window
    Usual,
    /// Runs of 300 words
    Long,
}

impl Length {
    fn texts(self, rows: &[Row]) -> Vec<String> {
        let words = Vec::from_iter(rows.iter().map(|it| Vec::from_iter(it.text.text().split(' '))));
        match self {
            Self::Headlines => words.iter().map(|all| all[..all.len().min(9)].join(" ")).collect(),
            Self::Usual => words.iter().map(|all| all.join(" ")).collect(),
            Self::Long => words.concat().chunks(300).map(|run| run.join(" ")).collect(),
        }
    }
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let manifest = Manifest::from_json(OPEN.file(Manifest::FILE)?)?;
        match self {
            Self::Steps { recipe, corpus, count, device } => {
                let member = recipe::read(&recipe)?.swap_remove(0);
                let (settings, base) = (&member.trials[0].settings, files::folder_of(&recipe));
                let sources = Sources {
                    corpus: &corpus,
                    extra: base,
                    recipe_folder: base,
                    teach: lessons::teach,
                };
                let (job, _) = sources.job(&member.name, settings, None)?;
                let steps = job.time_steps(count, &Backend::open(device)?)?;
                terminal::print_json(&json!({"settings": settings, "steps": steps}))
            }
            Self::Paragraphs { corpus, length } => {
                let member = &manifest.members[0];
                let tokenizer =
                    Tokenizer::new(OPEN.file(&member.tokenizer.path)?, &member.architecture)?;
                let mut paragraphs = Vec::new();
                for text in length.texts(&corpus.test()?) {
                    let windows = tokenizer.windows(&Canonical::new(&text))?;
                    if windows.len() == 1 || length == Length::Long {
                        let windows = Vec::from_iter(windows.into_iter().map(|it| it.ids));
                        paragraphs.push(json!({"text": text, "windows": windows}));
                    }
                }
                terminal::print_json(&paragraphs)
            }
            Self::Agreement { corpus } => agreement::print(manifest, &corpus),
            Self::Latency => {
                let checker = OPEN.open()?;
                std::io::stdin().lines().try_for_each(|line| {
                    let (text, started) = (serde_json::from_str::<String>(&line?)?, Instant::now());
                    checker.check_blocking(&text, Sensitivity::Normal)?;
                    terminal::print_json(&(1000.0 * started.elapsed().as_secs_f64()))
                })
            }
            Self::Bundle { out } => {
                let mut paths =
                    manifest.files().map(|file| file.path.as_str()).chain([Manifest::FILE]);
                paths.try_for_each(|path| files::write(&out.join(path), OPEN.file(path)?))
            }
        }
    }
}
