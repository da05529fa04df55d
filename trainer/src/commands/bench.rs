//! `eyelevel bench`: our side of scripts/bench, and the inputs that it gives the peers too.

use std::path::PathBuf;

use anyhow::{Context, Result};
use eyelevel_core::{Architecture, Pooling, Tokenizer};
use serde_json::json;

use crate::corpus::Corpus;
use crate::device::DeviceChoice;
use crate::train::Job;
use crate::{encoder, files, recipe, terminal};

/// For scripts/bench only. Its flags and output may change.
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
    /// Print the test paragraphs that fit one window, with their token ids
    Paragraphs {
        recipe: PathBuf,
        #[command(flatten)]
        corpus: Corpus,
    },
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (Self::Steps { recipe, corpus, .. } | Self::Paragraphs { recipe, corpus }) = &self;
        let (name, settings) =
            recipe::read(recipe)?.pop_first().context("the recipe has no member")?;
        let base = files::folder_of(recipe);
        if let Self::Steps { count, device, .. } = self {
            let (rows, backend) = (corpus.training()?, device.open()?);
            let steps =
                Job::prepare(&name, settings.clone(), base, &rows)?.time_steps(count, &backend)?;
            return terminal::print_json(&json!({"settings": settings, "steps": steps}));
        }

        let files = encoder::load(&settings.encoder, base)?;
        let architecture =
            Architecture::new(files.pretrained.config, Pooling::Mean, settings.window)?;
        let tokenizer = Tokenizer::new(&files.tokenizer_json, &architecture)?;
        let mut paragraphs = Vec::new();
        for row in corpus.test()? {
            if let [window] = &tokenizer.windows(&row.text)?[..] {
                paragraphs.push(json!({"text": row.text.text(), "ids": window.ids}));
            }
        }
        terminal::print_json(&paragraphs)
    }
}
