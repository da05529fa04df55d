//! `eyelevel augment`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use crate::data::backtranslation::{Cache, Models, Quality, RoundTrip, source_hash};
use crate::data::corpus::{Corpus, Row, Split};
use crate::system::terminal;

/// For each thread, between two saves.
const PARAGRAPHS_IN_A_SHARE: usize = 100;

/// Backtranslate training paragraphs through French. The same command resumes
#[derive(clap::Args)]
pub struct Augment {
    #[command(flatten)]
    corpus: Corpus,
    /// The file to write, which a recipe names as `augmented`. It quotes the corpus
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    models: Models,
    /// Translate only this many clean paragraphs, beside all patronizing ones
    #[arg(long, value_name = "COUNT")]
    negatives: Option<usize>,
}

impl Augment {
    pub fn run(self) -> Result<()> {
        let rows = self.corpus.training(Split::default())?.train;
        let (mut wanted, mut negatives): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| row.labels.is_pcl());
        // By hash, so that a larger sample contains a smaller one.
        negatives.sort_by_cached_key(|row| source_hash(row));
        wanted.extend(negatives.into_iter().take(self.negatives.unwrap_or(usize::MAX)));

        let round_trip = RoundTrip::load(&self.models)?;
        let mut cache = Cache::open(&self.out, &self.models)?;
        let done: HashSet<_> = cache
            .entries
            .iter()
            .map(|entry| (entry.id.clone(), entry.source_sha256.clone()))
            .collect();
        let left: Vec<&Row> = wanted
            .into_iter()
            .filter(|row| !done.contains(&(row.id.clone(), source_hash(row))))
            .collect();
        terminal::note(format_args!(
            "Translating {}, with {} done before",
            terminal::counted(left.len(), "paragraph"),
            done.len()
        ));

        let bar = terminal::progress_bar(
            left.len() as u64,
            "translating [{bar:30}] {pos}/{len} paragraphs, {eta} left",
        );
        bar.tick();
        for rows in left.chunks(PARAGRAPHS_IN_A_SHARE * rayon::current_num_threads()) {
            cache.append(round_trip.entries(rows)?)?;
            bar.inc(rows.len() as u64);
        }
        bar.finish_and_clear();

        let count = |quality| cache.entries.iter().filter(|entry| entry.quality == quality).count();
        let [kept, empty, copied, degenerate] =
            [Quality::Kept, Quality::Empty, Quality::Copied, Quality::Degenerate].map(count);
        terminal::print(|out| {
            writeln!(
                out,
                "{kept} kept; dropped {empty} empty, {copied} copied and {degenerate} degenerate"
            )
        })
    }
}
