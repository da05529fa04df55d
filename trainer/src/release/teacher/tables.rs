//! `scores.csv` and `words.csv`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use eyelevel_core::{Category, Scores};

use super::cells::{read_scores, read_words, score_cells, words_cell};
use super::{Scored, Storage};
use crate::data::corpus::Part;
use crate::system::files;
use crate::system::table::{DatasetRow, read_named_columns};
use crate::training::recipe::Outputs;

pub const SCORES_FILE: &str = "scores.csv";
pub const WORDS_FILE: &str = "words.csv";
const WORDS_HEADER: [&str; 3] = ["id", "split", "words"];

fn scores_header() -> Vec<&'static str> {
    ["id", "split", "pcl"].into_iter().chain(Category::ALL.map(Category::slug)).collect()
}

pub fn add(
    folder: &Path,
    storage: Storage,
    outputs: Outputs,
    Scored { part, rows, scores }: &Scored,
) -> Result<()> {
    let (mut table, mut words) = (Vec::new(), Vec::new());
    for (row, scores) in rows.iter().zip(scores) {
        table.push(
            [row.id.clone(), part.name()].into_iter().chain(score_cells(scores, outputs)).collect(),
        );
        words.extend(
            words_cell(scores, outputs).map(|cell| vec![row.id.clone(), part.name(), cell]),
        );
    }
    // In this order, because words without their paragraph would be taken for damage.
    replace_part(&storage.find(folder, SCORES_FILE), &scores_header(), *part, table)?;
    replace_part(&storage.find(folder, WORDS_FILE), &WORDS_HEADER, *part, words)
}

fn replace_part(path: &Path, header: &[&str], part: Part, rows: Vec<Vec<String>>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header)?;
    if path.exists() {
        for record in read_named_columns(path, header)? {
            if key(&record)?.0 != part {
                table.write_record((0..header.len()).map(|column| record.field(column)))?;
            }
        }
    }
    rows.iter().try_for_each(|row| table.write_record(row))?;
    files::write_packed(path, &table.into_inner()?)
}

pub fn read(
    folder: &Path,
    storage: Storage,
    outputs: Outputs,
) -> Result<HashMap<(Part, String), Scores>> {
    let mut table = HashMap::new();
    for record in read_named_columns(&storage.find(folder, SCORES_FILE), &scores_header())? {
        let earlier = table.insert(key(&record)?, read_scores(&record, outputs)?);
        ensure!(earlier.is_none(), "{record}: paragraph {} is there twice", record.field(0));
    }
    if storage.find(folder, WORDS_FILE).exists() {
        for record in read_named_columns(&storage.find(folder, WORDS_FILE), &WORDS_HEADER)? {
            let scores = table
                .get_mut(&key(&record)?)
                .with_context(|| format!("{record}: the paragraph is not in {SCORES_FILE}"))?;
            read_words(&record, 2, scores)?;
        }
    }
    Ok(table)
}

fn key(record: &DatasetRow) -> Result<(Part, String)> {
    let part = Part::from_str(record.field(1), true).ok();
    let part = part.with_context(|| {
        format!("{record}: the split must be train, validation, dev, test or transfer")
    })?;
    Ok((part, record.field(0).into()))
}
