//! `eyelevel add-exits`.

use std::path::PathBuf;

use anyhow::Result;

use super::pool_sample::PoolSample;
use crate::data::corpus::{Corpus, unlabelled_rows};
use crate::release::exits;
use crate::system::files;

/// Make a faster copy of a bundle, in which plainly clean paragraphs leave after a few layers
#[derive(clap::Args)]
#[command(mut_arg("path", Corpus::optional))]
pub struct AddExits {
    /// A folder that `export` or `distill` wrote
    bundle: PathBuf,
    #[command(flatten)]
    corpus: Corpus,
    /// More text to learn from: JSON Lines with an `id` and a `text`
    #[arg(long, value_name = "FILE")]
    transfer: Option<PathBuf>,
    #[command(flatten)]
    pool: PoolSample,
    /// The new bundle's folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl AddExits {
    pub fn run(self) -> Result<()> {
        files::expect_free(&self.out)?;
        let mut texts = self.pool.rows()?;
        let transfer = self.transfer.as_deref().map(unlabelled_rows).transpose()?;
        texts.train.splice(..0, transfer.unwrap_or_default());
        exits::add(&self.bundle, &self.corpus, texts, self.transfer.as_deref(), &self.out)
    }
}
