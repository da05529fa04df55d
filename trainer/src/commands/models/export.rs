//! `eyelevel export`.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::validation_prose::ValidationProse;
use crate::data::corpus::Corpus;
use crate::release::export::{self, Wishes};
use crate::system::bundles::Model;
use crate::system::files;
use crate::training::run::FinishedRun;

/// Quantize finished runs to int8, and calibrate them as one bundle
#[derive(clap::Args)]
#[command(mut_arg("path", Corpus::optional))]
pub struct Export {
    /// The --out folder of `train`, or members' folders in it. Several members are averaged
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    prose: ValidationProse,
    /// Make a thorough bundle: this quick model reads first, and the runs join it on all but plainly clean paragraphs
    #[arg(long, value_name = "open|research|DIR")]
    joins: Option<PathBuf>,
    /// How many times each run counts in the average, where the quick model counts once [default: 1]
    #[arg(long, value_name = "N", requires = "joins")]
    votes: Option<NonZeroU8>,
    /// The bundle's folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The model's name [default: the members' names]
    #[arg(long)]
    name: Option<String>,
    /// The model's version
    #[arg(long, default_value = "1", value_name = "VERSION")]
    model_version: String,
    /// Write it even if it misses more than a tenth of the clear cases that the bundle it started from finds
    #[arg(long)]
    accept_loss: bool,
}

impl Export {
    pub fn run(self) -> Result<()> {
        files::expect_free(&self.out)?;
        let wishes = Wishes {
            votes: self.votes,
            accepts_loss: self.accept_loss,
            name: self.name,
            version: self.model_version,
            joins: self.joins.map(|name| Model::named(&name, Path::new(""))),
        };
        export::write_bundle(
            &FinishedRun::find_all(&self.runs)?,
            &self.corpus,
            self.prose.rows()?,
            self.prose.labels.as_deref(),
            wishes,
            &self.out,
        )
    }
}
