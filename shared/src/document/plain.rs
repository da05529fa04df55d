//! Plain text, and the text taken from other formats.

use super::Draft;
use super::draft::{Section, turns_checking_off};

pub(super) fn read(text: String) -> Draft {
    let sections = sections(&text, 0, false, &mut false);
    Draft::new(text, true, sections)
}

/// Cuts `text`, which starts at the document's byte `origin`, at the comments that switch checking.
fn sections(text: &str, origin: usize, quoted: bool, ignored: &mut bool) -> Vec<Section> {
    let section = |start: usize, end: usize, ignored| Section {
        start_byte: origin + start,
        text: text[start..end].into(),
        is_one_paragraph: false,
        quoted,
        ignored,
    };
    let (mut sections, mut start, mut byte) = (Vec::new(), 0, 0);
    for piece in text.split_inclusive("-->") {
        if let Some((before, comment)) = piece.rsplit_once("<!--")
            && let Some(off) = comment.strip_suffix("-->").and_then(turns_checking_off)
        {
            sections.push(section(start, byte + before.len(), *ignored));
            (start, *ignored) = (byte + piece.len(), off);
        }
        byte += piece.len();
    }
    sections.push(section(start, text.len(), *ignored));
    sections
}

/// Gathers a document's text block by block, with a blank line between them.
#[derive(Default)]
pub(super) struct Extracted {
    text: String,
    sections: Vec<Section>,
    pub ignored: bool,
}

impl Extracted {
    pub fn push(&mut self, block: &str, quoted: bool) {
        let block = block.trim();
        if block.is_empty() {
            return;
        }
        if !self.text.is_empty() {
            self.text += "\n\n";
        }
        self.sections.extend(sections(block, self.text.len(), quoted, &mut self.ignored));
        self.text += block;
    }

    pub fn finish(self) -> Draft {
        let is_plain = self.sections.iter().all(|section| !section.quoted);
        let mut draft = Draft::new(self.text, is_plain, self.sections);
        draft.is_extracted = true;
        draft
    }
}
