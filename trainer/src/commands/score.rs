//! `eyelevel score`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use burn::tensor::Device;
use eyelevel_core::bundle::quantize;
use eyelevel_core::{Scorer, Tokenizer};
use serde::Deserialize;

use crate::corpus::{Corpus, Labels, Row};
use crate::device::{Backend, DeviceChoice};
use crate::recipe::{Settings, is_plain_name};
use crate::run::FinishedRun;
use crate::teacher::{self, Part, Scored, Teacher};
use crate::{files, model, terminal};

/// Save finished runs' scores, without text, for `eval --scores` and for students to learn from
#[derive(clap::Args)]
pub struct Score {
    /// The --out folder of `train`, or members' folders in it
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    corpus: Corpus,
    /// Each member gets a folder in here. Those that are done are passed over
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The paragraphs to score
    #[arg(long, value_enum, value_delimiter = ',', default_value = "train,validation,dev,test")]
    splits: Vec<Part>,
    /// Also score unlabelled paragraphs: JSON Lines with an `id` and a `text`
    #[arg(long, value_name = "FILE")]
    transfer: Option<PathBuf>,
    /// Where to score. The CPU does so in int8
    #[arg(long, default_value = "auto", value_name = "auto|cpu|cuda[:N]")]
    device: DeviceChoice,
}

impl Score {
    pub fn run(self) -> Result<()> {
        let (runs, backend) = (FinishedRun::find_all(&self.runs)?, self.device.open()?);
        for run in &runs {
            let (name, folder) = (&run.record.member, self.out.join(&run.record.member));
            let parts = self.rows(run.settings())?;
            let is_done = |teacher: &Teacher| {
                teacher.record().identity == run.record.identity
                    && parts.iter().all(|(part, rows)| teacher.scores_of(*part, rows).is_ok())
            };
            if Teacher::find_all(std::slice::from_ref(&folder))
                .is_ok_and(|found| found.iter().all(is_done))
            {
                terminal::note(format_args!(
                    "`{name}` has already been scored in {}",
                    folder.display()
                ));
                continue;
            }
            files::expect_free(&folder)?;
            teacher::write(&folder, run, backend.is_cpu(), &score(run, parts, &backend)?)?;
            terminal::note(format_args!("Wrote the scores of `{name}` to {}", folder.display()));
        }
        Ok(())
    }

    fn rows(&self, settings: &Settings) -> Result<Vec<(Part, Vec<Row>)>> {
        let mut parts: BTreeSet<_> = self.splits.iter().copied().collect();
        parts.extend(self.transfer.as_ref().map(|_| Part::Transfer));
        // Scores for rows that it has learned by heart must not pass for a test.
        if settings.train_on_dev {
            parts.remove(&Part::Dev);
        }
        let rows = |part| match part {
            Part::Train => Ok(self.corpus.training(settings.split)?.train),
            Part::Validation => Ok(self.corpus.training(settings.split)?.validation),
            Part::Dev => self.corpus.dev(),
            Part::Test => self.corpus.test(),
            Part::Transfer => transfer_rows(
                self.transfer.as_ref().context("the transfer split needs --transfer FILE")?,
            ),
        };
        ensure!(
            !parts.is_empty(),
            "a member that was trained on dev gets no dev scores; choose other --splits"
        );
        parts.into_iter().map(|part| Ok((part, rows(part)?))).collect()
    }
}

fn transfer_rows(path: &Path) -> Result<Vec<Row>> {
    #[derive(Deserialize)]
    struct Line {
        id: String,
        text: String,
    }
    let mut seen = HashSet::new();
    let row = |Line { id, text }| {
        // Plain ids also cannot become formulas in a spreadsheet.
        ensure!(
            is_plain_name(&id) && seen.insert(id.clone()),
            "{} has the id {id:?}; ids must differ, and consist of letters, digits, `-`, `_` and `.`",
            path.display()
        );
        Ok(Row::new(id, &text, Labels::default()))
    };
    files::read_json_lines(path)?.into_iter().map(row).collect()
}

fn score(
    run: &FinishedRun,
    parts: Vec<(Part, Vec<Row>)>,
    backend: &Backend,
) -> Result<Vec<Scored>> {
    let architecture = &run.record.identity.architecture;
    let scorer = if backend.is_cpu() {
        let tokenizer = Tokenizer::new(&run.tokenizer_json()?, architecture)?;
        let weights = quantize(&run.weights()?)?;
        Scorer::on_cpu(tokenizer, architecture, "the weights", &weights, &Device::flex())?
    } else {
        run.scorer(backend.engine())?
    };
    let score = if backend.is_cpu() { model::score_in_shares } else { model::score_in_turn };
    let scored = |(part, rows): (Part, Vec<Row>)| {
        terminal::note(format_args!(
            "Scoring {} {} paragraphs with `{}`",
            rows.len(),
            part.name(),
            run.record.member
        ));
        Ok(Scored { part, scores: score(&scorer, architecture, &rows)?, rows })
    };
    parts.into_iter().map(scored).collect()
}
