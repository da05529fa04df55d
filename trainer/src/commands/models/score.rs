//! `eyelevel score`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use burn_core::tensor::Device;
use eyelevel_core::bundle::quantize;
use eyelevel_core::{Scorer, Tokenizer};

use super::texts_to_score::TextsToScore;
use crate::data::corpus::{Corpus, Part, Row};
use crate::release::teacher::{self, Scored, Teacher};
use crate::system::device::DeviceChoice;
use crate::system::terminal;
use crate::training::engine::Backend;
use crate::training::recipe::MemberSettings;
use crate::training::run::FinishedRun;
use crate::training::scoring;

/// A kill loses at most this many, which take a large teacher a few minutes on two cores.
const PARAGRAPHS_IN_A_FILE: usize = 2000;

/// Save finished runs' scores, without text, for `eval --scores` and for students to learn from
#[derive(clap::Args)]
pub struct Score {
    /// The --out folder of `train`, or members' folders in it
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The folder with the Don't Patronize Me! files, or your own labels in CSV, TSV or JSON Lines
    #[arg(long, value_name = "DIR|FILE", required_unless_present_any = ["text", "pool"])]
    data: Option<PathBuf>,
    /// Each member gets a folder in here. What it has already scored is passed over
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The paragraphs of --data to score
    #[arg(long, value_enum, value_delimiter = ',', default_value = "train,validation,dev,test")]
    splits: Vec<Part>,
    /// Also score unlabelled paragraphs: JSON Lines with an `id` and a `text`
    #[arg(long, value_name = "FILE", requires = "data")]
    transfer: Option<PathBuf>,
    #[command(flatten)]
    texts: TextsToScore,
    /// Where to score. The CPU does so in int8
    #[arg(long, default_value = "auto", value_name = "auto|cpu|cuda[:N]")]
    device: DeviceChoice,
    /// Gzip each member's tables and log, also if it has already been scored
    #[arg(long)]
    compress: bool,
}

impl Score {
    pub fn run(self) -> Result<()> {
        let (runs, backend) = (FinishedRun::find_all(&self.runs)?, Backend::open(self.device)?);
        let texts = self.texts.rows()?;
        if texts.is_empty() && self.data.is_none() {
            terminal::warning("there are no paragraphs to score, in this text or this shard of it");
            return Ok(());
        }
        for run in &runs {
            let folder = self.out.join(&run.record.member);
            self.score(run, &texts, &folder, &backend)?;
            if self.compress {
                Teacher::of_run(&folder, run, backend.is_cpu())?
                    .map_or(Ok(()), Teacher::compress)?;
            }
        }
        Ok(())
    }

    fn score(
        &self,
        run: &FinishedRun,
        texts: &[Row],
        folder: &Path,
        backend: &Backend,
    ) -> Result<()> {
        let name = &run.record.member;
        let saved = || Teacher::of_run(folder, run, backend.is_cpu());
        let mut parts = self.rows(run.settings())?;
        let mut texts = texts.to_vec();
        if let Some(saved) = saved()? {
            let known = saved.texts()?;
            texts.retain(|row| known.of(row).is_none());
            for (part, rows) in parts.extract_if(.., |(part, _)| saved.has(*part)) {
                saved.scores_of(part, &rows).context("choose another --out")?;
            }
        }
        if parts.is_empty() && texts.is_empty() {
            terminal::note(format_args!(
                "`{name}` has already been scored in {}",
                folder.display()
            ));
            return Ok(());
        }

        let scorer = scorer(run, backend)?;
        let score =
            if backend.is_cpu() { scoring::score_in_shares } else { scoring::score_in_turn };
        for (part, rows) in parts {
            terminal::note(format_args!(
                "Scoring {} {} paragraphs with `{name}`",
                rows.len(),
                part.name()
            ));
            let scores = score(&scorer, &run.record.identity.architecture, &rows)?;
            teacher::save(
                folder,
                saved()?,
                run,
                backend.is_cpu(),
                Some(&Scored { part, rows, scores }),
            )?;
        }
        if !texts.is_empty() {
            terminal::note(format_args!(
                "Scoring {} with `{name}`",
                terminal::counted(texts.len(), "new paragraph")
            ));
            teacher::save(folder, saved()?, run, backend.is_cpu(), None)?;
        }
        for rows in texts.chunks(PARAGRAPHS_IN_A_FILE) {
            let scores = score(&scorer, &run.record.identity.architecture, rows)?;
            teacher::texts::add(folder, run.settings().outputs(), rows, &scores)?;
        }
        terminal::note(format_args!("Wrote the scores of `{name}` to {}", folder.display()));
        Ok(())
    }

    fn rows(&self, settings: &MemberSettings) -> Result<Vec<(Part, Vec<Row>)>> {
        let Some(corpus) = self.data.clone().map(Corpus::new) else { return Ok(Vec::new()) };
        let mut parts: BTreeSet<_> = self.splits.iter().copied().collect();
        parts.extend(self.transfer.as_ref().map(|_| Part::Transfer));
        // Scores for rows that it has learned by heart must not pass for a test.
        if settings.train_on_dev {
            parts.remove(&Part::Dev);
        }
        let rows = |part: Part| part.rows(&corpus, settings.split, self.transfer.as_deref());
        ensure!(
            !parts.is_empty(),
            "a member that was trained on dev gets no dev scores; choose other --splits"
        );
        let parts =
            parts.into_iter().map(|part| Ok((part, rows(part)?))).collect::<Result<Vec<_>>>()?;
        for Row { id, .. } in parts.iter().flat_map(|(_, rows)| rows) {
            ensure!(
                !id.starts_with(['=', '+', '-', '@']),
                "the id {id:?} would be a formula if scores.csv were opened in a spreadsheet; rename it"
            );
        }
        Ok(parts)
    }
}

fn scorer(run: &FinishedRun, backend: &Backend) -> Result<Scorer> {
    if !backend.is_cpu() {
        return run.scorer(backend.engine());
    }
    let architecture = &run.record.identity.architecture;
    let tokenizer = Tokenizer::new(&run.tokenizer_json()?, architecture)?;
    let weights = quantize(&run.weights()?)?;
    // So that shards agree, whichever device scored them.
    Ok(Scorer::on_cpu_with(
        eyelevel_kernels::pack_fine,
        tokenizer,
        architecture,
        "the weights",
        &weights,
        &Device::flex(),
    )?)
}
