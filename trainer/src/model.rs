//! Opens a bundle, the shipped one or one on disk, and runs it over many paragraphs.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use burn::tensor::{Device, read_sync};
use eyelevel_core::bundle::{FileEntry, Manifest};
use eyelevel_core::report::Paragraph;
use eyelevel_core::text::Canonical;
use eyelevel_core::{Architecture, Checker, Scorer, Scores, Sensitivity};
use rayon::prelude::*;

use crate::corpus::Row;
use crate::{features, files, terminal};

/// Paragraphs in one thread's share of the work.
const SHARE: usize = 8;

macro_rules! shipped {
    ($($path:literal),*) => {
        [$(($path, include_bytes!(concat!("../../models/shipped/", $path)))),*]
    };
}

static SHIPPED: [(&str, &[u8]); 3] =
    shipped!["manifest.json", "minilm/weights.safetensors", "minilm/tokenizer.json"];

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A bundle's folder, as `export` writes it [default: the shipped model]
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
}

impl ModelArgs {
    pub fn open(&self) -> Result<Checker> {
        match &self.model {
            Some(folder) => open_folder(folder),
            None => open(|path| shipped_file(path).map(Cow::Borrowed)),
        }
    }
}

pub fn shipped_file(path: &str) -> Result<&'static [u8]> {
    let file = SHIPPED.iter().find(|(name, _)| *name == path);
    Ok(file.with_context(|| format!("{path} is not built in"))?.1)
}

fn open_folder(folder: &Path) -> Result<Checker> {
    open(|path| files::read(&folder.join(path)).map(Cow::Owned)).with_context(|| {
        format!(
            "cannot use {} as a model (--model takes a folder written by `eyelevel export`)",
            folder.display()
        )
    })
}

fn open(read: impl Fn(&str) -> Result<Cow<'static, [u8]>>) -> Result<Checker> {
    load(Manifest::from_json(&read(Manifest::FILE)?)?, |file| read(&file.path))
}

pub fn load<B: AsRef<[u8]>>(
    manifest: Manifest,
    read: impl FnMut(&FileEntry) -> Result<B>,
) -> Result<Checker> {
    Checker::on_cpu(manifest, read, &Device::flex())
}

/// [`Checker::check_paragraphs`], over all cores.
pub fn check(
    checker: &Checker,
    texts: &[&str],
    sensitivity: Sensitivity,
) -> Result<Vec<Paragraph>> {
    in_shares(texts, |share| block_on(checker.check_paragraphs(share, sensitivity)))
}

/// [`Checker::score`], over all cores.
pub fn score(checker: &Checker, rows: &[Row]) -> Result<Vec<Scores>> {
    score_rows(rows, |texts| in_shares(texts, |share| block_on(checker.score(share))))
}

/// The scores of a network that runs on one core, over all cores.
pub fn score_in_shares(
    scorer: &Scorer,
    architecture: &Architecture,
    rows: &[Row],
) -> Result<Vec<Scores>> {
    score_rows(rows, |texts| in_shares(texts, |share| score_texts(scorer, architecture, share)))
}

/// The scores of a network that spreads its own work.
pub fn score_in_turn(
    scorer: &Scorer,
    architecture: &Architecture,
    rows: &[Row],
) -> Result<Vec<Scores>> {
    score_rows(rows, |texts| Ok(score_texts(scorer, architecture, texts)?))
}

fn score_texts(
    scorer: &Scorer,
    architecture: &Architecture,
    texts: &[Canonical],
) -> eyelevel_core::Result<Vec<Scores>> {
    block_on(scorer.score_with_features(texts, &features::for_network(architecture, texts)))
}

fn in_shares<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&[T]) -> eyelevel_core::Result<Vec<R>> + Sync + Send,
) -> Result<Vec<R>> {
    let share = items.len().div_ceil(rayon::current_num_threads()).clamp(1, SHARE);
    let results: Result<Vec<_>, _> = items.par_chunks(share).with_max_len(1).map(work).collect();
    Ok(results?.into_iter().flatten().collect())
}

/// Scores corpus rows with a progress bar.
fn score_rows(
    rows: &[Row],
    score: impl Fn(&[Canonical]) -> Result<Vec<Scores>>,
) -> Result<Vec<Scores>> {
    let bar = terminal::progress_bar(
        rows.len() as u64,
        "scoring [{bar:30}] {pos}/{len} paragraphs, {eta} left",
    );
    let mut scores = Vec::with_capacity(rows.len());
    for chunk in rows.chunks(256) {
        scores.extend(score(&chunk.iter().map(|row| row.text.clone()).collect::<Vec<_>>())?);
        bar.inc(chunk.len() as u64);
    }
    bar.finish_and_clear();
    Ok(scores)
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    read_sync(future)
}
