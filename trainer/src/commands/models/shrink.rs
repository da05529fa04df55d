//! `eyelevel shrink`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::validation_prose::ValidationProse;
use crate::data::corpus::{Corpus, Split};
use crate::release::bundle::Bundle;
use crate::release::shrinking::{Bits, shrink};
use crate::release::validation::Validation;
use crate::system::bundles::Model;
use crate::system::files;
use crate::training::run::Origins;

/// Make a smaller copy of a bundle, with fewer bits to each weight
#[derive(clap::Args)]
#[command(mut_arg("path", Corpus::optional))]
pub struct Shrink {
    /// A folder that `export` or `distill` wrote
    bundle: PathBuf,
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    prose: ValidationProse,
    /// For the weights of the layers, from 4 to 8
    #[arg(long, default_value_t = 6, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=8))]
    bits: u8,
    /// For the table of word pieces, from 4 to 8
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=8))]
    word_bits: u8,
    /// Give four bits to the word pieces from this id on, since vocabularies list the rare ones last
    #[arg(long, value_name = "ID")]
    rare_from: Option<usize>,
    /// The new bundle's folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The copy's version [default: the bundle's]
    #[arg(long, value_name = "VERSION")]
    model_version: Option<String>,
}

impl Shrink {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.rare_from.is_none() || self.word_bits < 8,
            "--rare-from needs --word-bits under 8"
        );
        files::expect_free(&self.out)?;
        let mut bundle = Bundle::read(&Model::Folder(self.bundle.clone()))?;
        let (manifest, prose) = (&mut bundle.manifest, self.prose.rows()?);
        let mut origins = Origins::of_bundle(manifest);
        origins.add_text(&self.corpus, &prose, self.prose.labels.as_deref());
        (manifest.terms, manifest.sources) = (origins.terms(), origins.sources.clone());
        if let Some(version) = self.model_version {
            manifest.version = version;
        }
        let rows = self.corpus.training(Split::of_bundle(manifest)?)?.validation;
        let bits = Bits { layers: self.bits, words: self.word_bits, rare_from: self.rare_from };
        shrink(&bundle, &bits, &Validation::new(rows, prose, &origins))
            .with_context(|| format!("cannot shrink {}", self.bundle.display()))?
            .write(&self.out)
    }
}
