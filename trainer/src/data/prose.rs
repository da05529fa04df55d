//! Real prose: a pool of paragraphs, and labels that point into it. models/labels/README.md describes both.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use eyelevel_core::bundle::sha256_hex;
use eyelevel_core::{Category, PerCategory};
use serde::Deserialize;

use crate::data::corpus::{Labels, Row, mark};
use crate::system::files;

/// What every model trained on the pool has to say about itself.
pub const TERMS: &str = "For research use only. Trained on model-labelled real prose, most of whose sources grant no licence.";

/// Documents in the first of a hundred buckets are for test and validation.
const HELD_OUT_BUCKETS: u32 = 22;

pub struct Pool(HashMap<String, (String, PoolLine)>);

#[derive(Deserialize)]
struct PoolLine {
    id: String,
    doc: String,
    text: String,
}

#[derive(Deserialize)]
struct LabelLine {
    id: String,
    label: Verdict,
    #[serde(default)]
    sentences: Vec<Sentence>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Plain,
    Unsure,
    Patronizing,
}

#[derive(Deserialize)]
struct Sentence {
    start: usize,
    end: usize,
    categories: Vec<Category>,
    key_words: Vec<Range<usize>>,
}

/// A labelled paragraph. Its words have the categories of their sentence.
pub struct ProseRow {
    pub row: Row,
    pub source: String,
    /// For each canonical word.
    pub is_key: Vec<bool>,
    is_held_out: bool,
}

impl Pool {
    /// A folder with a file of JSON Lines for each source, gzipped or not.
    pub fn read(folder: &Path) -> Result<Self> {
        let entries = folder
            .read_dir()
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut paragraphs = HashMap::new();
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let source = name.trim_end_matches(".gz").strip_suffix(".jsonl");
            let Some(source) = source.filter(|source| !source.starts_with('.')) else { continue };
            for line in files::read_json_lines::<PoolLine>(&entry.path())? {
                let id = line.id.clone();
                let is_new = paragraphs.insert(id.clone(), (source.into(), line)).is_none();
                ensure!(is_new, "{} has the id {id:?} twice; remove one", folder.display());
            }
        }
        ensure!(
            !paragraphs.is_empty(),
            "{} has no paragraphs in .jsonl or .jsonl.gz files",
            folder.display()
        );
        Ok(Self(paragraphs))
    }

    /// The paragraphs that a file labels, without those that it is unsure of.
    pub fn labelled(&self, labels: &Path) -> Result<Vec<ProseRow>> {
        let (mut rows, mut seen) = (Vec::new(), HashSet::new());
        for line in files::read_json_lines::<LabelLine>(labels)? {
            let place = format!("{}, paragraph {:?}", labels.display(), line.id);
            ensure!(seen.insert(line.id.clone()), "{place}: it is labelled twice; remove one");
            if line.label != Verdict::Unsure {
                rows.push(self.row(line).context(place)?);
            }
        }
        ensure!(!rows.is_empty(), "{} has no plain or patronizing paragraphs", labels.display());
        Ok(rows)
    }

    /// The same, if none is from a test or validation document.
    pub fn for_training(&self, labels: &Path) -> Result<Vec<Row>> {
        let row = |ProseRow { row, is_held_out, .. }| {
            ensure!(
                !is_held_out,
                "{}, paragraph {:?}: its document is kept for test or validation; leave it out",
                labels.display(),
                row.id
            );
            Ok(row)
        };
        self.labelled(labels)?.into_iter().map(row).collect()
    }

    fn row(&self, LabelLine { id, label, sentences }: LabelLine) -> Result<ProseRow> {
        let (source, PoolLine { doc, text, .. }) =
            self.0.get(&id).context("the pool lacks it; give the pool that was labelled")?;
        let is_pcl = label == Verdict::Patronizing;
        ensure!(
            is_pcl != sentences.is_empty(),
            "patronizing paragraphs have `sentences`, and no others do"
        );
        let mut row =
            Row::new(id, text, Labels { grade: if is_pcl { 4 } else { 0 }, ..Labels::default() });
        let Row { text: canonical, labels, .. } = &mut row;
        labels.words = vec![PerCategory::default(); canonical.words().len()];
        for Sentence { start, end, categories, .. } in &sentences {
            ensure!(
                start < end && *end <= text.chars().count(),
                "a sentence lies outside its text; give the pool that was labelled"
            );
            ensure!(!categories.is_empty(), "a sentence has no category");
            for &category in categories {
                labels.categories[category] = true;
                mark(&mut labels.words, canonical, &(*start..*end), category);
            }
        }
        let is_key = canonical.words().iter().map(|word| {
            let mut runs = sentences.iter().flat_map(|sentence| &sentence.key_words);
            runs.any(|run| {
                word.original_chars.start < run.end && run.start < word.original_chars.end
            })
        });
        let bucket =
            u32::from_str_radix(&sha256_hex(format!("221:{doc}").as_bytes())[..8], 16)? % 100;
        Ok(ProseRow {
            is_key: is_key.collect(),
            row,
            source: source.clone(),
            is_held_out: bucket < HELD_OUT_BUCKETS,
        })
    }
}
