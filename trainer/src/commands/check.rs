//! `eyelevel check`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use eyelevel_core::report::{Document, Report};

use super::{Format, SensitivityArgs, check_text};
use crate::model::{self, ModelArgs};
use crate::{FAILURE, files, terminal};

/// Far above any draft, and low enough to refuse a wrong file before it fills memory.
const LARGEST_DRAFT_MB: u64 = 20;

/// Check drafts for patronizing language
///
/// Exits with 0 if there are no findings, 1 if there are some, and 2 on an error.
#[derive(clap::Args)]
pub struct Check {
    /// Text files in UTF-8; `-` or nothing reads standard input
    #[arg(value_name = "PATH", default_value = "-", hide_default_value = true)]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    options: SensitivityArgs,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let checker = self.model.open()?;
        let (mut documents, mut texts, mut failed) = (Vec::new(), Vec::new(), false);
        for path in &self.paths {
            match read_draft(path) {
                Ok(text) => {
                    let paragraphs = model::check(&checker, &text, self.options.sensitivity)?;
                    documents.push(Document::new(path.display().to_string(), paragraphs));
                    texts.push(text);
                }
                Err(error) => {
                    terminal::error(&error);
                    failed = true;
                }
            }
        }

        let flagged = documents
            .iter()
            .flat_map(|document| &document.paragraphs)
            .any(|paragraph| paragraph.flagged);
        match self.format {
            Format::Json => {
                terminal::print_json(&Report::new(checker.manifest().title(), documents))?
            }
            Format::Text if documents.is_empty() => {}
            Format::Text => terminal::print(|out| check_text::write(out, &documents, &texts))?,
        }
        Ok(ExitCode::from(if failed { FAILURE } else { flagged.into() }))
    }
}

fn read_draft(path: &Path) -> Result<String> {
    let (name, source): (String, io::Result<Box<dyn Read>>) = if path == Path::new("-") {
        if io::stdin().is_terminal() {
            terminal::note("Reading the draft from standard input. End it with Ctrl-D.");
        }
        ("standard input".into(), Ok(Box::new(io::stdin())))
    } else {
        ensure!(!path.is_dir(), "{} is a folder; name the files in it", path.display());
        (path.display().to_string(), std::fs::File::open(path).map(|file| Box::new(file) as _))
    };
    let (mut bytes, limit) = (Vec::new(), LARGEST_DRAFT_MB * 1_000_000);
    source
        .and_then(|source| source.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{name} is larger than {LARGEST_DRAFT_MB} MB; split it into smaller files"
    );
    files::decode(bytes, &name)
}
