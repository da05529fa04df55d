//! The text format of `eyelevel check`.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use eyelevel_core::report::Document;

use crate::terminal::{counted, printable};

const PLACE: Style = Style::new().bold();
const CATEGORY: Style = AnsiColor::Yellow.on_default().bold();

/// `texts` are the documents' contents, which the line numbers come from.
pub fn write(out: &mut dyn Write, documents: &[Document], texts: &[String]) -> io::Result<()> {
    for (document, text) in documents.iter().zip(texts) {
        let line_starts = line_starts(text);
        for finding in document.paragraphs.iter().flat_map(|paragraph| &paragraph.findings) {
            let line = line_starts.partition_point(|&start| start <= finding.start);
            let column = finding.start - line_starts[line - 1] + 1;
            let (path, slug) = (printable(&document.path), finding.category.slug());
            let quoted = if finding.quoted { " (quoted)" } else { "" };
            writeln!(
                out,
                "{PLACE}{path}:{line}:{column}:{PLACE:#} {CATEGORY}{slug}{CATEGORY:#}{quoted}"
            )?;
            writeln!(out, "  | {}", printable(&finding.text))?;
            writeln!(out, "  = {}\n", finding.question())?;
        }
    }

    let paragraphs = || documents.iter().flat_map(|document| &document.paragraphs);
    let checked = counted(paragraphs().count(), "paragraph");
    match paragraphs().map(|paragraph| paragraph.findings.len()).sum() {
        0 => writeln!(out, "No findings in {checked}."),
        findings => writeln!(
            out,
            "{} in {} of {checked}.",
            counted(findings, "finding"),
            paragraphs().filter(|paragraph| paragraph.flagged).count()
        ),
    }
}

/// In characters. A line ends with LF, CRLF or CR.
fn line_starts(text: &str) -> Vec<usize> {
    let ends_line = |&(_, (byte, char)): &(usize, (usize, char))| {
        char == '\n' || (char == '\r' && !text[byte..].starts_with("\r\n"))
    };
    std::iter::once(0)
        .chain(text.char_indices().enumerate().filter(ends_line).map(|(position, _)| position + 1))
        .collect()
}
