//! Word files, strict and transitional.

use std::io::{BufRead, BufReader, Cursor, Read};

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, Reader};
use zip::ZipArchive;
use zip::result::ZipError;

use super::plain::Extracted;
use super::{DEEPEST_NESTING, Draft, LARGEST_UNPACKED, ReadError};

const WORD_NAMESPACES: [&str; 2] = [
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
];
const QUOTE_STYLES: [&str; 4] = ["Quote", "IntenseQuote", "BlockText", "Quotations"];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

fn damaged(error: impl ToString) -> ReadError {
    ReadError::DamagedWord(error.to_string())
}

pub(super) fn read(bytes: &[u8]) -> Result<Draft, ReadError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let name = main_part(&mut archive).unwrap_or_else(|| "word/document.xml".into());
    let mut reader = NsReader::from_reader(open(&mut archive, &name)?);
    reader.config_mut().expand_empty_elements = true;

    let (mut body, mut buffer) = (Body::default(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_resolved_event_into(&mut buffer).map_err(damaged)? {
            (namespace, Event::Start(tag)) => {
                let is_word = matches!(namespace, ResolveResult::Bound(name) if WORD_NAMESPACES.contains(&name.into_inner()));
                body.open(&tag, is_word)?;
            }
            (_, Event::End(_)) => body.close(),
            (_, Event::Text(text)) => body.write_if_text(&text.xml10_content()),
            (_, Event::CData(text)) => body.write_if_text(&text.xml10_content()),
            (_, Event::GeneralRef(name)) => match name.resolve_char_ref().map_err(damaged)? {
                Some(char) => body.write_if_text(&char.to_string()),
                None => body.write_if_text(
                    resolve_predefined_entity(&name.xml10_content()).unwrap_or_default(),
                ),
            },
            (_, Event::Eof) if body.is_whole() => return Ok(body.finish()),
            (_, Event::Eof) => return Err(damaged("its text breaks off")),
            _ => {}
        }
    }
}

fn open<'a>(archive: &'a mut Archive, name: &str) -> Result<impl BufRead + 'a, ReadError> {
    let part = archive.by_name(name).map_err(|error| match error {
        ZipError::FileNotFound => ReadError::OtherArchive,
        other => damaged(other),
    })?;
    let size = part.size();
    if size > LARGEST_UNPACKED {
        return Err(ReadError::TooLargeUnpacked);
    }
    // The size is only the archive's claim. One byte more lets the checksum be reached.
    Ok(BufReader::new(part.take(size + 1)))
}

/// Not every program names it `word/document.xml`.
fn main_part(archive: &mut Archive) -> Option<String> {
    let (mut reader, mut buffer) =
        (Reader::from_reader(open(archive, "_rels/.rels").ok()?.take(100_000)), Vec::new());
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) | Event::Empty(tag)
                if attribute(&tag, "Type")
                    .is_some_and(|kind| kind.ends_with("/officeDocument")) =>
            {
                return Some(attribute(&tag, "Target")?.trim_start_matches('/').into());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    attributes.with_checks(false);
    let found =
        attributes.map_while(Result::ok).find(|it| it.key.local_name().into_inner() == name);
    Some(found?.value.into_owned())
}

/// What an open element means for the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Paragraph,
    Properties,
    Run,
    Text,
    /// Holds the same text box in several forms.
    Alternatives {
        one_was_read: bool,
    },
    Skipped,
    Other,
}

#[derive(Default)]
struct Paragraph {
    text: String,
    quoted: bool,
    /// Its mark is a tracked deletion, so the next paragraph goes on from it.
    runs_on: bool,
    /// The paragraphs of its text boxes, which come after it.
    boxed: Vec<Paragraph>,
}

#[derive(Default)]
struct Body {
    has_begun: bool,
    elements: Vec<Element>,
    paragraphs: Vec<Paragraph>,
    carried: String,
    extracted: Extracted,
}

impl Body {
    fn open(&mut self, tag: &BytesStart, is_word: bool) -> Result<(), ReadError> {
        use Element::*;
        if !std::mem::replace(&mut self.has_begun, true) && !is_word {
            return Err(ReadError::OtherArchive);
        }
        if self.elements.len() >= DEEPEST_NESTING {
            return Err(ReadError::TooDeep);
        }
        let value = || attribute(tag, "val").unwrap_or_default();
        let element =
            match (&mut self.elements[..], tag.local_name().into_inner()) {
                ([.., Skipped], _) => Skipped,
                ([.., Alternatives { one_was_read }], _) => {
                    if std::mem::replace(one_was_read, true) { Skipped } else { Other }
                }
                (_, "AlternateContent") => Alternatives { one_was_read: false },
                _ if !is_word => Other,
                (_, "p") => {
                    let text = std::mem::take(&mut self.carried);
                    self.paragraphs.push(self::Paragraph { text, ..Default::default() });
                    Paragraph
                }
                ([.., Paragraph, Properties], "pStyle") => {
                    self.change(|paragraph| paragraph.quoted = QUOTE_STYLES.contains(&&*value()))
                }
                ([.., Paragraph, Properties, Properties], "del" | "moveFrom") => {
                    self.change(|paragraph| paragraph.runs_on = true)
                }
                ([.., run @ Run, Properties], "vanish") => {
                    if !["0", "false", "off"].contains(&&*value()) {
                        *run = Skipped;
                    }
                    Other
                }
                (_, "del" | "moveFrom" | "rt") => Skipped,
                (_, "pPr" | "rPr") => Properties,
                (_, "r") => Run,
                ([.., Run], "t") => Text,
                ([.., Run], "tab" | "ptab") => self.change(|paragraph| paragraph.text.push('\t')),
                ([.., Run], "br" | "cr") => self.change(|paragraph| paragraph.text.push('\n')),
                ([.., Run], "noBreakHyphen") => self.change(|paragraph| paragraph.text.push('-')),
                _ => Other,
            };
        self.elements.push(element);
        Ok(())
    }

    /// For an element that has no text of its own, but changes the open paragraph.
    fn change(&mut self, change: impl FnOnce(&mut Paragraph)) -> Element {
        if let Some(paragraph) = self.paragraphs.last_mut() {
            change(paragraph);
        }
        Element::Other
    }

    fn write_if_text(&mut self, text: &str) {
        if self.elements.last() == Some(&Element::Text) {
            self.change(|paragraph| paragraph.text += text);
        }
    }

    fn close(&mut self) {
        if self.elements.pop() != Some(Element::Paragraph) {
            return;
        }
        let Some(mut paragraph) = self.paragraphs.pop() else { return };
        if paragraph.runs_on {
            self.carried = std::mem::take(&mut paragraph.text);
        }
        let boxed = std::mem::take(&mut paragraph.boxed);
        let finished = [paragraph].into_iter().chain(boxed);
        match self.paragraphs.last_mut() {
            Some(host) => host.boxed.extend(finished),
            None => finished.for_each(|it| self.extracted.push(&it.text, it.quoted)),
        }
    }

    fn is_whole(&self) -> bool {
        self.has_begun && self.elements.is_empty()
    }

    fn finish(mut self) -> Draft {
        self.extracted.push(&self.carried, false);
        self.extracted.finish()
    }
}
