//! Reads, checks and prints drafts a batch at a time, over all cores.

use anyhow::Result;
use eyelevel_core::document::Prose;
use eyelevel_core::report::Document;
use eyelevel_core::review::Filter;
use eyelevel_core::{Checker, Sensitivity, is_foreign};

use super::inputs::{Input, Inputs};
use super::output::{OutputFormat, Printer};
use crate::system::parallel::{block_on, in_shares};
use crate::system::terminal;

/// Enough text for each core that few stand idle at the end of a batch.
const BYTES_FOR_A_CORE: usize = 32_000;

#[derive(Clone, Copy)]
pub struct Options {
    pub sensitivity: Sensitivity,
    pub filter: Filter,
    pub format: OutputFormat,
}

pub enum Outcome {
    Clean,
    Findings,
    /// A file or row was reported as unreadable, whatever the others had.
    SomeUnread,
}

pub fn check_and_print(checker: &Checker, inputs: &Inputs, options: Options) -> Result<Outcome> {
    let bar = terminal::progress_bar(0, "checking [{bar:30}] {bytes}/{total_bytes}, {eta} left");
    let mut printer = Printer::new(options.format, checker.manifest());
    let (mut inputs, mut failed) = (inputs.read(&bar).peekable(), false);
    while inputs.peek().is_some() && printer.is_output_open() {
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
        let documents = check(checker, &batch, options)?;
        bar.suspend(|| {
            batch.iter().for_each(warn_if_foreign);
            printer.print(documents.iter().zip(&batch))
        })?;
    }
    bar.finish_and_clear();
    Ok(match printer.finish()? {
        _ if failed => Outcome::SomeUnread,
        true => Outcome::Findings,
        false => Outcome::Clean,
    })
}

fn check(checker: &Checker, batch: &[Input], options: Options) -> Result<Vec<Document>> {
    let texts: Vec<&str> = batch.iter().flat_map(wanted).map(|prose| &*prose.text).collect();
    let check = |share: &[&str]| block_on(checker.check_paragraphs(share, options.sensitivity));
    let mut verdicts = in_shares(&texts, check)?.into_iter();
    let document = |input: &Input| {
        let placed =
            wanted(input).zip(&mut verdicts).map(|(prose, it)| input.draft.place(prose, it));
        let mut document =
            Document::new(input.path.clone(), placed.map(|it| options.filter.apply(it)).collect());
        (document.line, document.id) = (input.line, input.id.clone());
        document
    };
    Ok(batch.iter().map(document).collect())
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
