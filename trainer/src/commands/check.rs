//! `eyelevel check`.

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::note_options::NoteArgs;
use super::options::ModelArgs;
use crate::checking::{self, Inputs, Outcome, OutputFormat, Printer};
use crate::system::terminal::FAILURE;

const EXAMPLES: &str = "Examples:
  eyelevel check draft.docx
  eyelevel check stories/ --format html > report.html
  eyelevel check post.md --skip-quoted --except metaphor
  eyelevel check archive.csv --column body --id-column url --format jsonl
  eyelevel check archive.csv --column body --summary --by desk,date:month --format html > audit.html

In a draft, <!-- eyelevel-off --> turns checking off until <!-- eyelevel-on -->.";

/// Check drafts for patronizing language
///
/// Exits with 0 if there are no findings, 1 if there are some, and 2 on an error.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    notes: NoteArgs,
    /// Give plainly clean paragraphs the whole network too, in place of a quicker estimate
    #[arg(long)]
    every_layer: bool,
    #[command(flatten)]
    model: ModelArgs,
    /// Print only the rates for each file, as text, json, csv or html
    #[arg(long)]
    summary: bool,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        ensure!(
            !(self.summary && matches!(self.format, OutputFormat::Jsonl | OutputFormat::Github)),
            "--summary prints text, json, csv or html; choose one of those as the --format"
        );
        let files = self.inputs.find(&self.notes.styles()?)?;
        let checker = self.model.given().map_or_else(|| files.model(), Ok)?.open()?;
        let checker = if self.every_layer { checker.without_exits() } else { checker };
        // Freeing it would take a tenth of the time of a short check.
        let checker = ManuallyDrop::new(checker);
        let printer =
            Printer::new(self.format, self.summary.then_some(&*self.inputs.by), checker.manifest());
        Ok(
            match checking::check_and_print(
                &checker,
                &self.inputs,
                files,
                self.notes.choices(),
                printer,
            )? {
                Outcome::Clean => ExitCode::SUCCESS,
                Outcome::Findings => ExitCode::from(1),
                Outcome::SomeUnread => ExitCode::from(FAILURE),
            },
        )
    }
}
