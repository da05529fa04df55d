//! Reads the corpus's delimited files.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use crate::files;

const DISCLAIMER_LINES: usize = 3;

/// A row that knows where it came from. It displays as its file and line.
pub struct Record {
    file: Rc<str>,
    line: usize,
    fields: csv::StringRecord,
}

impl Record {
    pub fn field(&self, column: usize) -> &str {
        self.text(column).trim()
    }

    /// Unquoted but untrimmed, since span offsets count its characters.
    pub fn text(&self, column: usize) -> &str {
        &self.fields[column]
    }
}

impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, line {}", self.file, self.line)
    }
}

/// The data rows, past any disclaimer, header and empty rows. Each has all of `columns`.
pub fn read_table(path: &Path, delimiter: u8, columns: &[&str]) -> Result<Vec<Record>> {
    let file: Rc<str> = path.display().to_string().into();
    let text = files::read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let has_disclaimer = text.lines().next().is_some_and(|line| line.contains("-- DISCLAIMER --"));
    let skipped = if has_disclaimer { DISCLAIMER_LINES } else { 0 };
    let body = text.splitn(skipped + 1, '\n').last().unwrap_or_default();

    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(body.as_bytes());
    let mut records = Vec::new();
    for fields in reader.records() {
        let fields = fields.with_context(|| format!("cannot read {file}"))?;
        // The reader's position is from before the blank lines that it passed over.
        let (line, byte) = fields
            .position()
            .map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        let blank_lines = body.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        let record = Record { file: file.clone(), line: skipped + line + blank_lines, fields };

        let is_empty = |field: &str| field.trim().is_empty();
        if record.fields.iter().all(is_empty) || record.field(0).eq_ignore_ascii_case(columns[0]) {
            continue;
        }
        ensure!(
            record.fields.len() >= columns.len()
                && record.fields.iter().skip(columns.len()).all(is_empty),
            "{record}: expected the {} columns {}, separated by {}, but found {}",
            columns.len(),
            columns.join(", "),
            if delimiter == b'\t' { "tabs" } else { "commas" },
            record.fields.len()
        );
        records.push(record);
    }
    ensure!(!records.is_empty(), "{file} has no rows");
    Ok(records)
}
