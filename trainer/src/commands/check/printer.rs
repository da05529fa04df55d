//! Prints documents as they are done, so that an archive of any size takes the same memory.

use std::io::{self, Write};

use anyhow::Result;
use eyelevel_core::bundle::Manifest;
use eyelevel_core::report::{Document, Report, html};
use serde::Serialize;

use super::inputs::Input;
use super::places::Places;
use super::{github, text};
use crate::terminal::{self, counted};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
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
struct Line<'a> {
    schema: u32,
    model: &'a str,
    #[serde(flatten)]
    document: &'a Document,
}

pub struct Printer {
    format: Format,
    /// With no documents.
    report: Report,
    terms: String,
    is_heard: bool,
    documents: usize,
    paragraphs: usize,
    flagged: usize,
    findings: usize,
}

impl Printer {
    pub fn new(format: Format, manifest: &Manifest) -> Self {
        let (report, terms) = (Report::new(manifest.title(), Vec::new()), manifest.terms.clone());
        Self {
            format,
            report,
            terms,
            is_heard: true,
            documents: 0,
            paragraphs: 0,
            flagged: 0,
            findings: 0,
        }
    }

    /// False once the reader has gone away, as `head` does.
    pub fn is_heard(&self) -> bool {
        self.is_heard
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
            Format::Json => writeln!(printed, "]}}")?,
            Format::Html => {
                write!(
                    printed,
                    "{}",
                    html::end(&format!("Model: {}. {}", self.report.model, self.terms))
                )?;
            }
            Format::Text if self.documents > 0 => writeln!(printed, "{}", self.summary())?,
            Format::Text | Format::Jsonl | Format::Github => {}
        }
        self.send(&printed).map(|()| self.findings > 0)
    }

    fn write_start(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::Json => {
                write!(out, "{}", serde_json::to_string(&self.report)?.trim_end_matches("]}"))
            }
            Format::Html => write!(out, "{}", html::start()),
            Format::Text | Format::Jsonl | Format::Github => Ok(()),
        }
    }

    fn write(&self, out: &mut dyn Write, document: &Document, input: &Input) -> io::Result<()> {
        let places = || Places::new(input.draft.text());
        match self.format {
            Format::Text => text::write(out, document, &places()),
            Format::Github => {
                github::write(out, document, (!input.draft.is_extracted()).then(places).as_ref())
            }
            Format::Json => {
                write!(
                    out,
                    "{}{}",
                    if self.documents > 0 { "," } else { "" },
                    serde_json::to_string(document)?
                )
            }
            Format::Jsonl => {
                let line = Line { schema: self.report.schema, model: &self.report.model, document };
                writeln!(out, "{}", serde_json::to_string(&line)?)
            }
            // An archive's clean rows would bury the rest.
            Format::Html
                if input.line.is_some() && document.paragraphs.iter().all(|it| !it.flagged) =>
            {
                Ok(())
            }
            Format::Html => write!(out, "{}", html::document(document)),
        }
    }

    fn send(&mut self, printed: &[u8]) -> Result<()> {
        self.is_heard &= terminal::print_part(printed, self.format == Format::Text)?;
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
