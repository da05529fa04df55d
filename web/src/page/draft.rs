//! The draft as a list of paragraphs, each with a place for its verdict.

use std::collections::HashMap;
use std::sync::Arc;

use eyelevel_core::report::Paragraph;
use eyelevel_core::text::paragraphs;
use leptos::prelude::*;

/// A paragraph with the white space before it.
#[derive(Clone, PartialEq)]
pub struct Block {
    pub lead: Arc<str>,
    pub text: Arc<str>,
    /// How many earlier blocks have the same text.
    repeat: usize,
    /// Belongs to the text and not to a position, so a late result cannot land on other words.
    pub verdict: ArcRwSignal<Option<Paragraph>>,
}

impl Block {
    /// Stays the same while other paragraphs are edited.
    pub fn key(&self) -> (Arc<str>, Arc<str>, usize) {
        (self.lead.clone(), self.text.clone(), self.repeat)
    }

    /// Whether this is the one place that the text is scored for.
    pub fn needs_scoring(&self) -> bool {
        self.repeat == 0 && self.verdict.with_untracked(Option::is_none)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Draft {
    pub blocks: Vec<Block>,
    /// The white space after the last block.
    pub tail: String,
}

impl Draft {
    /// Splits `text`. Paragraphs that `previous` has too keep their verdicts.
    pub fn new(text: &str, previous: Option<&Self>) -> Self {
        let earlier = previous.into_iter().flat_map(|draft| &draft.blocks);
        let mut known: HashMap<&str, _> =
            earlier.map(|block| (&*block.text, (block.verdict.clone(), 0))).collect();
        let (mut rest, mut position, mut blocks) = (text, 0, Vec::new());
        for passage in paragraphs(text) {
            let lead_bytes =
                rest.chars().take(passage.chars.start - position).map(char::len_utf8).sum();
            let (verdict, seen) = known.entry(passage.text).or_default();
            blocks.push(Block {
                lead: rest[..lead_bytes].into(),
                text: passage.text.into(),
                repeat: *seen,
                verdict: verdict.clone(),
            });
            *seen += 1;
            (rest, position) = (&rest[lead_bytes + passage.text.len()..], passage.chars.end);
        }
        Self { blocks, tail: rest.into() }
    }

    /// The index of `block`, and where its text starts in the UTF-16 units that a text box counts.
    pub fn locate(&self, block: &Block) -> Option<(usize, usize)> {
        let index = self.blocks.iter().position(|other| other == block)?;
        let before = self.blocks[..index]
            .iter()
            .flat_map(|block| [&block.lead, &block.text])
            .chain([&block.lead]);
        Some((index, before.map(|text| text.encode_utf16().count()).sum()))
    }
}
