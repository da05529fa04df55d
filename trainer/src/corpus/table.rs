//! Reads delimited files.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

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
    let text = files::read_text(path)?;
    // Where the comma is the decimal mark, spreadsheets save CSV with semicolons.
    let has_semicolons = text.matches([',', ';']).next() == Some(";");
    let delimiter = if delimiter == b',' && has_semicolons { b';' } else { delimiter };
    let mut records = parse(path, &text, delimiter)?;
    records.retain(|record| !record.field(0).eq_ignore_ascii_case(columns[0]));
    expect_columns(path, &records, delimiter, columns).map(|()| records)
}

/// The rows under a header that has `columns`, each with just those fields in that order. The
/// header decides between commas, tabs and semicolons.
pub fn read_named_columns(path: &Path, columns: &[&str]) -> Result<Vec<Record>> {
    let text = files::read_text(path)?;
    for delimiter in *b",\t;" {
        let mut records = parse(path, &text, delimiter)?.into_iter();
        let find_header = |record: Record| {
            let place = |name: &&str| {
                record.fields.iter().position(|field| field.trim().eq_ignore_ascii_case(name))
            };
            Some((columns.iter().map(place).collect::<Option<Vec<_>>>()?, record))
        };
        let Some((places, header)) = records.find_map(find_header) else { continue };
        let mut names: Vec<_> = header.fields.iter().map(str::trim).collect();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let mut records: Vec<_> = records.filter(|record| record.fields != header.fields).collect();
        expect_columns(path, &records, delimiter, &names)?;
        for record in &mut records {
            record.fields = places.iter().map(|&place| record.text(place)).collect();
        }
        return Ok(records);
    }
    bail!("{} has no header with the columns {}", path.display(), columns.join(", "))
}

fn parse(path: &Path, text: &str, delimiter: u8) -> Result<Vec<Record>> {
    let file: Rc<str> = path.display().to_string().into();
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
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

        if !record.fields.iter().all(is_empty) {
            records.push(record);
        }
    }
    Ok(records)
}

fn is_empty(field: &str) -> bool {
    field.trim().is_empty()
}

fn expect_columns(path: &Path, records: &[Record], delimiter: u8, columns: &[&str]) -> Result<()> {
    ensure!(!records.is_empty(), "{} has no rows", path.display());
    for record in records {
        ensure!(
            record.fields.len() >= columns.len()
                && record.fields.iter().skip(columns.len()).all(is_empty),
            "{record}: expected the {} columns {}, separated by {:?}, but found {}",
            columns.len(),
            columns.join(", "),
            char::from(delimiter),
            record.fields.len()
        );
    }
    Ok(())
}
