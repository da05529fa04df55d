//! The text format of `eyelevel check`, which looks like a compiler's.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use eyelevel_core::report::{Document, Finding, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::places::Places;
use crate::system::terminal::printable;

const PLACE: Style = Style::new().bold();
const CATEGORY: Style = AnsiColor::Yellow.on_default().bold();
/// With the margin, a line fits in 80 columns.
const WIDTH: usize = 76;
const WORDS_OF_CONTEXT: usize = 5;

pub fn write(out: &mut dyn Write, document: &Document, places: &Places) -> io::Result<()> {
    let path = printable(&document.path);
    let id = document.id.as_ref().map(|id| format!(" in {}", printable(id))).unwrap_or_default();
    for paragraph in &document.paragraphs {
        for finding in &paragraph.findings {
            let (line, column) = match document.line {
                Some(line) => (line as usize, finding.start + 1),
                None => places.of(finding.start),
            };
            let (slug, quoted) =
                (finding.category.slug(), if finding.quoted { " (quoted)" } else { "" });
            writeln!(
                out,
                "{PLACE}{path}:{line}:{column}:{PLACE:#} {CATEGORY}{slug}{CATEGORY:#}{quoted}{id}"
            )?;
            for (words, underline) in excerpt(paragraph, finding) {
                writeln!(out, "  | {words}")?;
                if underline.contains('^') {
                    writeln!(out, "  | {CATEGORY}{}{CATEGORY:#}", underline.trim_end())?;
                }
            }
            writeln!(out, "  = {}. {}\n", finding.category.advice().title, finding.question())?;
        }
    }
    Ok(())
}

/// The finding among its neighbours, wrapped, with the underline for each line.
fn excerpt(paragraph: &Paragraph, finding: &Finding) -> Vec<(String, String)> {
    let is_marked = |at: usize| (finding.start..finding.end).contains(&(paragraph.start + at));
    let chars: Vec<_> =
        paragraph.text.chars().enumerate().map(|(at, it)| (it, is_marked(at))).collect();
    let words: Vec<_> =
        chars.split(|(char, _)| char.is_whitespace()).filter(|it| !it.is_empty()).collect();
    let has_mark = |word: &&[(char, bool)]| word.iter().any(|&(_, marked)| marked);
    let first = words.iter().position(has_mark).unwrap_or(0).saturating_sub(WORDS_OF_CONTEXT);
    let end = words
        .iter()
        .rposition(has_mark)
        .map_or(0, |last| last + 1 + WORDS_OF_CONTEXT)
        .min(words.len());
    let ellipsis = |is_cut: bool| is_cut.then_some(&[('…', false)][..]);
    let shown = ellipsis(first > 0).into_iter().chain(words[first..end].iter().copied());

    let mut lines = Vec::<(String, String)>::new();
    for word in shown.chain(ellipsis(end < words.len())) {
        let (mut text, mut underline) = (String::new(), String::new());
        for run in word.chunk_by(|a, b| a.1 == b.1) {
            let part = printable(&run.iter().map(|&(char, _)| char).collect::<String>());
            underline += &if run[0].1 { "^" } else { " " }.repeat(part.width());
            text += &part;
        }
        match lines.last_mut() {
            Some((line, under)) if under.len() + 1 + underline.len() <= WIDTH => {
                let joins = under.ends_with('^') && underline.starts_with('^');
                *line += &format!(" {text}");
                *under += &format!("{}{underline}", if joins { '^' } else { ' ' });
            }
            _ => lines.push((text, underline)),
        }
    }
    lines
}
