//! Rates by file, or by a column of an archive.

use std::collections::BTreeMap;
use std::io::{self, Write};

use eyelevel_core::report::{RESEARCH_NOTICE, Report};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::OutputFormat;
use super::tally::Tally;
use crate::checking::verdicts::Checked;
use crate::system::terminal::printable;

const HEADER: [&str; 9] = [
    "group",
    "documents",
    "paragraphs",
    "flagged",
    "flagged_percent",
    "passages",
    "quoted",
    "terms",
    "commonest_habit",
];

#[derive(Default)]
pub struct Summary {
    groups: BTreeMap<String, Tally>,
    all: Tally,
}

/// In the order of [`HEADER`].
#[derive(Serialize)]
struct Row<'a> {
    group: String,
    documents: usize,
    paragraphs: usize,
    flagged: usize,
    flagged_percent: f64,
    passages: usize,
    quoted: usize,
    terms: usize,
    commonest_habit: Option<&'a str>,
}

impl Tally {
    fn row(&self, group: String) -> Row<'_> {
        let Self { documents, paragraphs, flagged, ref overview, .. } = *self;
        Row {
            group,
            documents,
            paragraphs,
            flagged,
            flagged_percent: (1000.0 * flagged as f64 / paragraphs.max(1) as f64).round() / 10.0,
            passages: overview.passages,
            quoted: overview.quoted,
            terms: overview.terms,
            commonest_habit: overview.habits().first().map(|&(name, _)| name),
        }
    }
}

impl Summary {
    pub fn add(&mut self, checked: &Checked) {
        let group = checked.input.group.as_ref().map_or(&*checked.input.path, |group| group.trim());
        self.groups.entry(group.into()).or_default().add(checked);
        self.all.add(checked);
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        format: OutputFormat,
        report: &Report,
        is_for_research_only: bool,
    ) -> io::Result<()> {
        let notice = is_for_research_only.then_some(RESEARCH_NOTICE);
        let rows = |name: fn(&str) -> String| {
            self.groups.iter().map(move |(group, it)| it.row(name(group)))
        };
        match format {
            OutputFormat::Json => {
                let (groups, all) =
                    (Vec::from_iter(rows(str::to_owned)), self.all.row("all".into()));
                let json = serde_json::json!({"schema": report.schema, "model": report.model, "model_terms": report.model_terms, "groups": groups, "all": all});
                writeln!(out, "{json}")
            }
            OutputFormat::Csv => {
                let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
                table.write_record(HEADER.into_iter().chain(notice.map(|_| "notice")))?;
                rows(without_formula)
                    .try_for_each(|row| table.serialize((row, notice.as_slice())))?;
                table.flush()
            }
            _ => {
                write_table(out, rows(printable).chain([self.all.row("all".into())]))?;
                notice.iter().try_for_each(|notice| writeln!(out, "{notice}"))
            }
        }
    }
}

/// A spreadsheet runs a cell that begins with one of these, and some split a cell at its semicolons or tabs.
fn without_formula(cell: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    printable(cell).split_inclusive(';').map(defuse).collect()
}

fn write_table<'a>(out: &mut dyn Write, rows: impl Iterator<Item = Row<'a>>) -> io::Result<()> {
    let rows = Vec::from_iter(rows);
    let width = rows.iter().map(|row| row.group.width()).max().unwrap_or(0).min(40);
    writeln!(out, "{:width$}  paragraphs  flagged  passages  quoted  terms  commonest habit", "")?;
    for Row {
        group, paragraphs, flagged_percent, passages, quoted, terms, commonest_habit, ..
    } in rows
    {
        let padding = width.saturating_sub(group.width());
        let line = format!(
            "{group}{:padding$}  {paragraphs:>10}  {flagged_percent:>6.1}%  {passages:>8}  {quoted:>6}  {terms:>5}  {}",
            "",
            commonest_habit.unwrap_or_default()
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
