//! Markdown, with its markup masked so that offsets point into the source.

use std::iter::repeat_n;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::draft::{CLINGING_MASK, MASK, Section};
use super::html::{Content, Scanner};
use super::{DEEPEST_NESTING, Draft, ReadError};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_GFM);

pub(super) fn read(text: String) -> Result<Draft, ReadError> {
    let source = for_parser(&text);
    let mut masker = Masker {
        source: &source,
        // With no blank line at all, it may have a line for each paragraph, as plain text does.
        lines_may_be_paragraphs: !source.trim().lines().any(|line| line.trim().is_empty()),
        ..Masker::default()
    };
    let (mut html, mut depth, mut skipped, mut quotes) = (Scanner::default(), 0, 0, 0);
    for (event, bytes) in Parser::new_ext(&source, OPTIONS).into_offset_iter() {
        let quoted = quotes > 0 || html.is_quoted();
        match event {
            Event::Start(tag) => {
                depth += 1;
                if depth > DEEPEST_NESTING {
                    return Err(ReadError::TooDeep);
                }
                skipped += usize::from(is_skipped(tag.to_end()));
                quotes += usize::from(matches!(tag, Tag::BlockQuote(_)));
                if !is_inline(tag.to_end()) {
                    masker.end_section(quoted);
                }
                if tag == Tag::HtmlBlock {
                    masker.scan(&mut html, bytes, quoted)?;
                }
            }
            Event::End(tag) => {
                depth -= 1;
                skipped -= usize::from(is_skipped(tag));
                quotes -= usize::from(matches!(tag, TagEnd::BlockQuote(_)));
                if !is_inline(tag) {
                    masker.end_section(quoted);
                    html.forget_inline_element();
                }
            }
            _ if skipped > 0 => {}
            Event::InlineHtml(_) => masker.scan(&mut html, bytes, quoted)?,
            _ if html.is_skipping() => {}
            Event::Text(text) => masker.write(&text, bytes),
            Event::SoftBreak | Event::HardBreak => masker.write("\n", bytes),
            _ => {}
        }
    }
    let sections = masker.sections;
    Ok(Draft::new(text, false, sections))
}

/// The same bytes, but with front matter blanked and old Macintosh line ends made ordinary.
fn for_parser(text: &str) -> String {
    let mut source = text.replace("\r\n", "\0").replace('\r', "\n").replace('\0', "\r\n");
    let length = front_matter(&source).unwrap_or(0);
    source.replace_range(..length, &"\n".repeat(length));
    source
}

/// Its length. The parser's own rule would also skip prose between two rules further down.
fn front_matter(source: &str) -> Option<usize> {
    let mut lines = source.split_inclusive('\n').peekable();
    let first = lines.next()?;
    let fence = ["---", "+++"].into_iter().find(|&fence| first.trim_end() == fence)?;
    lines.peek().filter(|line| line.contains([':', '=', '#']))?;
    let mut length = first.len();
    lines.find_map(|line| {
        length += line.len();
        [fence, "..."].contains(&line.trim_end()).then_some(length)
    })
}

fn is_skipped(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::CodeBlock | TagEnd::Image)
}

fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::*;
    matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
}

/// Copies the source's prose into sections, with a mask for each other character between.
#[derive(Default)]
struct Masker<'a> {
    source: &'a str,
    lines_may_be_paragraphs: bool,
    sections: Vec<Section>,
    ignored: bool,
    /// The section so far, and the source's bytes that it stands for.
    text: String,
    bytes: Range<usize>,
}

impl Masker<'_> {
    /// `text` is what the source's `bytes` spell.
    fn write(&mut self, text: &str, bytes: Range<usize>) {
        let Some(spelling) = self.source.get(bytes.clone()) else { return };
        if bytes.start < self.bytes.end {
            return;
        }
        if self.text.is_empty() {
            self.bytes.start = bytes.start;
        } else {
            let markup = self.source[self.bytes.end..bytes.start].chars().count();
            self.text.extend(repeat_n(MASK, markup));
        }
        let mask = if text.ends_with(char::is_whitespace) { MASK } else { CLINGING_MASK };
        self.text
            .extend(text.chars().chain(std::iter::repeat(mask)).take(spelling.chars().count()));
        self.bytes.end = bytes.end;
    }

    fn scan(
        &mut self,
        html: &mut Scanner,
        bytes: Range<usize>,
        quoted: bool,
    ) -> Result<(), ReadError> {
        let (source, origin) = (self.source, bytes.start);
        html.scan(&source[bytes], |content, inner| {
            let bytes = origin + inner.start..origin + inner.end;
            match content {
                Content::Text(_) => self.write_html_text(bytes),
                Content::LineBreak => self.write("\n", bytes),
                Content::EndOfBlock { was_quoted } => self.end_section(quoted || was_quoted),
                Content::Switch { off, was_quoted } => {
                    self.end_section(quoted || was_quoted);
                    self.ignored = off;
                }
            }
        })
    }

    /// Resolves each character reference on its own, so that the words after it keep their places.
    fn write_html_text(&mut self, bytes: Range<usize>) {
        let (source, mut start) = (self.source, bytes.start);
        for content in source.get(bytes).unwrap_or_default().split_inclusive(';') {
            let (literal, reference) =
                content.split_at(content.rfind('&').unwrap_or(content.len()));
            let middle = start + literal.len();
            self.write(literal, start..middle);
            start += content.len();
            let mut resolved = String::new();
            // Only nesting can fail, and text has none.
            let _ = Scanner::default().scan(reference, |content, _| {
                if let Content::Text(text) = content {
                    resolved += &text;
                }
            });
            self.write(&resolved, middle..start);
        }
    }

    fn end_section(&mut self, quoted: bool) {
        if !self.text.is_empty() {
            self.sections.push(Section {
                start_byte: self.bytes.start,
                text: std::mem::take(&mut self.text),
                is_one_paragraph: !self.lines_may_be_paragraphs,
                quoted,
                ignored: self.ignored,
            });
        }
    }
}
