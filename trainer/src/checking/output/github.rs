//! Findings as the workflow commands that GitHub Actions shows beside a pull request's lines.

use std::io::{self, Write};

use eyelevel_core::report::Document;

use super::places::Places;
use crate::system::terminal::printable;

/// `places` is None if offsets do not point into the file.
pub fn write(out: &mut dyn Write, document: &Document, places: Option<&Places>) -> io::Result<()> {
    let file = property(document.path.strip_prefix("./").unwrap_or(&document.path));
    for finding in document.paragraphs.iter().flat_map(|paragraph| &paragraph.findings) {
        let ends = places.map(|places| (places.of(finding.start), places.of(finding.end - 1)));
        let place = match (document.line, ends) {
            (Some(line), _) => format!(",line={line}"),
            (_, Some(((line, column), (last, end)))) if line == last => {
                format!(",line={line},col={column},endColumn={end}")
            }
            // GitHub takes columns only within one line.
            (_, Some(((line, _), (last, _)))) => format!(",line={line},endLine={last}"),
            (None, None) => String::new(),
        };
        let title = format!("{} ({})", finding.category.advice().title, finding.category.slug());
        let message = escape(&format!("“{}” {}", printable(&finding.text), finding.question()));
        writeln!(out, "::warning file={file}{place},title={}::{message}", property(&title))?;
    }
    Ok(())
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    escape(text).replace(':', "%3A").replace(',', "%2C")
}
