//! `eyelevel export`.

use std::path::PathBuf;

use anyhow::Result;

use crate::data::corpus::Corpus;
use crate::release::export::{self, Title};
use crate::system::files;
use crate::training::run::FinishedRun;

/// Quantize finished runs to int8, and calibrate them as one bundle
#[derive(clap::Args)]
pub struct Export {
    /// The --out folder of `train`, or members' folders in it. Several members are averaged
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    corpus: Corpus,
    /// The bundle's folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The model's name [default: the members' names]
    #[arg(long)]
    name: Option<String>,
    /// The model's version
    #[arg(long, default_value = "1", value_name = "VERSION")]
    model_version: String,
}

impl Export {
    pub fn run(self) -> Result<()> {
        files::expect_free(&self.out)?;
        let title = Title { name: self.name, version: self.model_version };
        export::write_bundle(&FinishedRun::find_all(&self.runs)?, &self.corpus, title, &self.out)
    }
}
