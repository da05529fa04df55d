//! `scores.csv` and `words.csv`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use eyelevel_core::{Category, PerCategory, Scores};

use super::{Scored, Storage};
use crate::data::corpus::Part;
use crate::system::files;
use crate::system::table::{DatasetRow, read_named_columns};
use crate::training::recipe::Outputs;

pub const SCORES_FILE: &str = "scores.csv";
pub const WORDS_FILE: &str = "words.csv";
const WORDS_HEADER: [&str; 3] = ["id", "split", "words"];
/// Below this PCL score nothing would be highlighted, so word scores are not worth their size.
const LEAST_PCL_FOR_WORDS: f32 = 0.1;

fn scores_header() -> Vec<&'static str> {
    ["id", "split", "pcl"].into_iter().chain(Category::ALL.map(Category::slug)).collect()
}

/// For each score column, whether it is filled.
fn filled(outputs: Outputs) -> impl Iterator<Item = bool> {
    [outputs.pcl].into_iter().chain(outputs.categories.0)
}

pub fn add(
    folder: &Path,
    storage: Storage,
    outputs: Outputs,
    Scored { part, rows, scores }: &Scored,
) -> Result<()> {
    let (mut table, mut words) = (Vec::new(), Vec::new());
    for (row, scores) in rows.iter().zip(scores) {
        let numbers = [scores.pcl].into_iter().chain(scores.categories.0).zip(filled(outputs));
        let cells = numbers
            .map(|(score, filled)| if filled { format!("{score:.5}") } else { String::new() });
        table.push([row.id.clone(), part.name()].into_iter().chain(cells).collect());
        if outputs.words && outputs.pcl && scores.pcl >= LEAST_PCL_FOR_WORDS {
            words.push(vec![row.id.clone(), part.name(), encode(&scores.words)]);
        }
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
        let score = |(column, filled): (usize, bool)| {
            let field = record.field(column);
            let score = if filled {
                field.parse().ok().filter(|score| (0.0..=1.0).contains(score))
            } else {
                Some(0.0)
            };
            score.with_context(|| format!("{record}: {field:?} is not a score from 0 to 1"))
        };
        let numbers = (2..).zip(filled(outputs)).map(score).collect::<Result<Vec<f32>>>()?;
        let categories = PerCategory::from_fn(|category| numbers[1 + category as usize]);
        let earlier = table.insert(key(&record)?, Scores::new(numbers[0], categories, Vec::new()));
        ensure!(earlier.is_none(), "{record}: paragraph {} is there twice", record.field(0));
    }
    if storage.find(folder, WORDS_FILE).exists() {
        for record in read_named_columns(&storage.find(folder, WORDS_FILE), &WORDS_HEADER)? {
            let scores = table
                .get_mut(&key(&record)?)
                .with_context(|| format!("{record}: the paragraph is not in {SCORES_FILE}"))?;
            scores.words = decode(record.field(2))
                .with_context(|| format!("{record}: each word needs 14 hexadecimal digits"))?;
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

/// A byte for each category, in hexadecimal, with spaces between the words.
fn encode(words: &[PerCategory<f32>]) -> String {
    let word = |word: &PerCategory<f32>| {
        word.0.map(|score| format!("{:02x}", (score * 255.0).round() as u8)).concat()
    };
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}

fn decode(text: &str) -> Option<Vec<PerCategory<f32>>> {
    let word = |digits: &str| {
        let number =
            u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 2 * Category::COUNT)?;
        Some(PerCategory::from_fn(|category| {
            f32::from(number.to_be_bytes()[1 + category as usize]) / 255.0
        }))
    };
    text.split_whitespace().map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_scores_are_bytes_in_the_categories_order() {
        let words = [PerCategory([0.0, 0.2, 0.0, 0.0, 0.0, 0.0, 1.0]), PerCategory([1.0; 7])];
        assert_eq!(encode(&words), "003300000000ff ffffffffffffff");
        assert_eq!(decode(&encode(&words)).unwrap(), words);
        assert_eq!([decode("00ff"), decode("0033000000000g")], [None, None]);
    }
}
