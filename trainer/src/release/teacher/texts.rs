//! A member's scores for any text, in shards that separate jobs can write.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use eyelevel_core::bundle::sha256_hex;
use eyelevel_core::{Category, Scores};

use super::cells::{has_its_words, read_scores, read_words, score_cells, words_cell};
use crate::data::corpus::Row;
use crate::system::files;
use crate::system::table::read_named_columns;
use crate::training::recipe::Outputs;

const FOLDER: &str = "texts";
const EXTENSION: &str = ".csv.gz";

/// By the [`Row::fingerprint`] of each paragraph, so that neither its id nor its file matters.
pub struct Texts {
    scores: HashMap<String, Scores>,
    outputs: Outputs,
}

fn header() -> Vec<&'static str> {
    let slugs = Category::ALL.map(Category::slug);
    ["id", "fingerprint", "pcl"].into_iter().chain(slugs).chain(["words"]).collect()
}

impl Texts {
    pub fn read(member: &Path, outputs: Outputs) -> Result<Self> {
        let (folder, header, mut texts) = (member.join(FOLDER), header(), HashMap::new());
        if !folder.exists() {
            return Ok(Self { scores: texts, outputs });
        }
        let entries = folder
            .read_dir()
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut paths: Vec<_> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        paths.retain(|path| {
            path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('.'))
        });
        paths.sort();
        for path in paths {
            for record in read_named_columns(&path, &header)? {
                let mut scores = read_scores(&record, outputs)?;
                read_words(&record, header.len() - 1, &mut scores)?;
                texts.insert(record.field(1).into(), scores);
            }
        }
        Ok(Self { scores: texts, outputs })
    }

    /// None also if its words were cut short, so that it is scored again.
    pub fn of(&self, row: &Row) -> Option<&Scores> {
        self.scores.get(&row.fingerprint()).filter(|it| has_its_words(it, row, self.outputs))
    }
}

/// Adds a shard, named after its paragraphs.
pub fn add(member: &Path, outputs: Outputs, rows: &[Row], scores: &[Scores]) -> Result<()> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header())?;
    for (row, scores) in rows.iter().zip(scores) {
        let id = row.id.replace(char::is_control, " ");
        // A spreadsheet would take such an id for a formula.
        let guard = if id.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        let cells = [format!("{guard}{id}"), row.fingerprint()].into_iter();
        table.write_record(
            cells
                .chain(score_cells(scores, outputs))
                .chain([words_cell(scores, outputs).unwrap_or_default()]),
        )?;
    }
    let name = sha256_hex(String::from_iter(rows.iter().map(Row::fingerprint)).as_bytes());
    files::write_packed(
        &member.join(FOLDER).join(format!("{}{EXTENSION}", &name[..12])),
        &table.into_inner()?,
    )
}
