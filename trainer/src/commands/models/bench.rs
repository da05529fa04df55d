//! `eyelevel bench`: our side of scripts/bench, and the inputs that it gives the peers too.

use std::path::PathBuf;

use anyhow::Result;
use eyelevel_core::{Architecture, Pooling, Tokenizer};
use serde_json::json;

use crate::data::corpus::Corpus;
use crate::release::lessons;
use crate::system::device::DeviceChoice;
use crate::system::{files, terminal};
use crate::training::engine::Backend;
use crate::training::fine_tuning::Sources;
use crate::training::{encoder, recipe};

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
        let member = recipe::read(recipe)?.swap_remove(0);
        let settings = &member.trials[0].settings;
        let base = files::folder_of(recipe);
        if let Self::Steps { count, device, .. } = self {
            let sources =
                Sources { corpus, extra: base, recipe_folder: base, teach: lessons::teach };
            let (job, _) = sources.job(&member.name, settings, None)?;
            let steps = job.time_steps(count, &Backend::open(device)?)?;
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
