//! `eyelevel check`.

mod github;
mod inputs;
mod places;
mod printer;
mod text;

use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use eyelevel_core::document::Prose;
use eyelevel_core::report::{Document, Paragraph};
use eyelevel_core::{Category, Checker, is_foreign};
use inputs::{Input, Inputs};
use printer::{Format, Printer};

use super::SensitivityArgs;
use crate::model::{self, ModelArgs};
use crate::{FAILURE, terminal};

/// Enough text for each core that few stand idle at the end of a batch.
const BYTES_FOR_A_CORE: usize = 32_000;

const EXAMPLES: &str = "Examples:
  eyelevel check draft.docx
  eyelevel check stories/ --format html > report.html
  eyelevel check post.md --skip-quoted --except metaphor
  eyelevel check archive.csv --column body --id-column url --format jsonl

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
    format: Format,
    /// Report only these categories
    #[arg(long, value_name = "CATEGORY", value_delimiter = ',', value_parser = category())]
    only: Vec<Category>,
    /// Report all but these categories
    #[arg(long, value_name = "CATEGORY", value_delimiter = ',', value_parser = category(), hide_possible_values = true, conflicts_with = "only")]
    except: Vec<Category>,
    /// Leave out findings in quotations
    #[arg(long)]
    skip_quoted: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    options: SensitivityArgs,
}

fn category() -> impl TypedValueParser<Value = Category> {
    PossibleValuesParser::new(Category::ALL.map(Category::slug))
        .try_map(|slug| serde_json::from_value(slug.into()))
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let checker = self.model.open()?;
        let bar =
            terminal::progress_bar(0, "checking [{bar:30}] {bytes}/{total_bytes}, {eta} left");
        let mut printer = Printer::new(self.format, checker.manifest());
        let (mut inputs, mut failed) = (self.inputs.read(&bar).peekable(), false);
        while inputs.peek().is_some() && printer.is_heard() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BYTES_FOR_A_CORE * rayon::current_num_threads()
                && let Some(input) = inputs.next()
            {
                match input {
                    Ok(input) => {
                        // Even an empty row takes room.
                        bytes += input.draft.text().len().max(50);
                        batch.push(input);
                    }
                    Err(error) => {
                        bar.suspend(|| terminal::error(&error));
                        failed = true;
                    }
                }
            }
            let documents = self.check(&checker, &batch)?;
            bar.suspend(|| {
                batch.iter().for_each(warn_if_foreign);
                printer.print(documents.iter().zip(&batch))
            })?;
        }
        bar.finish_and_clear();
        let has_findings = printer.finish()?;
        Ok(ExitCode::from(if failed { FAILURE } else { has_findings.into() }))
    }

    fn check(&self, checker: &Checker, batch: &[Input]) -> Result<Vec<Document>> {
        let texts: Vec<&str> = batch.iter().flat_map(wanted).map(|prose| &*prose.text).collect();
        let mut verdicts = model::check(checker, &texts, self.options.sensitivity)?.into_iter();
        let document = |input: &Input| {
            let placed =
                wanted(input).zip(&mut verdicts).map(|(prose, it)| input.draft.place(prose, it));
            let mut document =
                Document::new(input.path.clone(), placed.map(|it| self.filtered(it)).collect());
            (document.line, document.id) = (input.line, input.id.clone());
            document
        };
        Ok(batch.iter().map(document).collect())
    }

    fn filtered(&self, mut paragraph: Paragraph) -> Paragraph {
        paragraph.findings.retain(|finding| {
            (self.only.is_empty() || self.only.contains(&finding.category))
                && !self.except.contains(&finding.category)
                && !(self.skip_quoted && finding.quoted)
        });
        paragraph.flagged = !paragraph.findings.is_empty();
        paragraph
    }
}

fn wanted(input: &Input) -> impl Iterator<Item = &Prose> {
    input.draft.prose().iter().filter(|prose| !prose.ignored)
}

/// Not for rows, of which an archive may have thousands.
fn warn_if_foreign(input: &Input) {
    if input.line.is_none() && is_foreign(&Vec::from_iter(wanted(input).map(|it| &*it.text))) {
        terminal::warning(format_args!(
            "some of {} does not look like English, which is all that the model knows",
            terminal::printable(&input.path)
        ));
    }
}
