//! Prints documents as they are done, so that an archive of any size takes the same memory.

mod github;
mod places;
mod text;

use std::io::{self, Write};

use anyhow::Result;
use eyelevel_core::bundle::Manifest;
use eyelevel_core::report::{Document, Report, html};
use places::Places;
use serde::Serialize;

use super::inputs::Input;
use crate::system::terminal::{self, counted};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// Like a compiler's messages
    Text,
    /// One object with every paragraph's scores
    Json,
    /// The same, with one document on each line
    Jsonl,
    /// A report that opens anywhere and prints
    Html,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    schema: u32,
    model: &'a str,
    #[serde(flatten)]
    document: &'a Document,
}

pub struct Printer {
    format: OutputFormat,
    /// With no documents.
    report: Report,
    terms: String,
    is_output_open: bool,
    documents: usize,
    paragraphs: usize,
    flagged: usize,
    findings: usize,
}

impl Printer {
    pub fn new(format: OutputFormat, manifest: &Manifest) -> Self {
        let (report, terms) = (Report::new(manifest.title(), Vec::new()), manifest.terms.clone());
        Self {
            format,
            report,
            terms,
            is_output_open: true,
            documents: 0,
            paragraphs: 0,
            flagged: 0,
            findings: 0,
        }
    }

    /// False once the reader has gone away, as `head` does.
    pub fn is_output_open(&self) -> bool {
        self.is_output_open
    }

    pub fn print<'a>(
        &mut self,
        batch: impl Iterator<Item = (&'a Document, &'a Input)>,
    ) -> Result<()> {
        let mut printed = Vec::new();
        for (document, input) in batch {
            if self.documents == 0 {
                self.write_start(&mut printed)?;
            }
            self.write(&mut printed, document, input)?;
            self.documents += 1;
            for paragraph in &document.paragraphs {
                self.paragraphs += 1;
                self.flagged += usize::from(paragraph.flagged);
                self.findings += paragraph.findings.len();
            }
        }
        self.send(&printed)
    }

    /// Returns whether there were findings.
    pub fn finish(mut self) -> Result<bool> {
        let mut printed = Vec::new();
        if self.documents == 0 {
            self.write_start(&mut printed)?;
        }
        match self.format {
            OutputFormat::Json => writeln!(printed, "]}}")?,
            OutputFormat::Html => {
                write!(
                    printed,
                    "{}",
                    html::end(&format!("Model: {}. {}", self.report.model, self.terms))
                )?;
            }
            OutputFormat::Text if self.documents > 0 => writeln!(printed, "{}", self.summary())?,
            OutputFormat::Text | OutputFormat::Jsonl | OutputFormat::Github => {}
        }
        self.send(&printed).map(|()| self.findings > 0)
    }

    fn write_start(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            OutputFormat::Json => {
                write!(out, "{}", serde_json::to_string(&self.report)?.trim_end_matches("]}"))
            }
            OutputFormat::Html => write!(out, "{}", html::start()),
            OutputFormat::Text | OutputFormat::Jsonl | OutputFormat::Github => Ok(()),
        }
    }

    fn write(&self, out: &mut dyn Write, document: &Document, input: &Input) -> io::Result<()> {
        let places = || Places::new(input.draft.text());
        match self.format {
            OutputFormat::Text => text::write(out, document, &places()),
            OutputFormat::Github => {
                github::write(out, document, (!input.draft.is_extracted()).then(places).as_ref())
            }
            OutputFormat::Json => {
                write!(
                    out,
                    "{}{}",
                    if self.documents > 0 { "," } else { "" },
                    serde_json::to_string(document)?
                )
            }
            OutputFormat::Jsonl => {
                let line =
                    JsonLine { schema: self.report.schema, model: &self.report.model, document };
                writeln!(out, "{}", serde_json::to_string(&line)?)
            }
            // An archive's clean rows would bury the rest.
            OutputFormat::Html
                if input.line.is_some() && document.paragraphs.iter().all(|it| !it.flagged) =>
            {
                Ok(())
            }
            OutputFormat::Html => write!(out, "{}", html::document(document)),
        }
    }

    fn send(&mut self, printed: &[u8]) -> Result<()> {
        self.is_output_open &= terminal::print_part(printed, self.format == OutputFormat::Text)?;
        Ok(())
    }

    fn summary(&self) -> String {
        let checked = counted(self.paragraphs, "paragraph");
        match self.findings {
            0 => format!("No findings in {checked}."),
            findings => {
                format!("{} in {} of {checked}.", counted(findings, "finding"), self.flagged)
            }
        }
    }
}
