//! Results, in the shape that `eyelevel check --format json` prints.
//!
//! Offsets count Unicode scalar values, and ends are exclusive.

mod comment;
#[cfg(feature = "readers")]
mod fix;
pub mod html;
mod marks;
mod note;
mod overview;
mod passage;
mod pieces;
mod place;
mod term;

use std::ops::Range;

pub use comment::Comment;
#[cfg(feature = "readers")]
pub use fix::Fix;
pub use marks::{Mark, marks};
pub use note::{Note, RESEARCH_NOTICE, Subject};
pub use overview::{Overview, counted};
pub use passage::{Passage, Span};
pub use pieces::{Piece, pieces};
pub use place::Place;
use serde::{Deserialize, Serialize};
pub use term::Term;

use crate::text::CharOffset;
use crate::{Category, PerCategory};

/// The results for some documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this shape.
    pub schema: u32,
    /// The model's name and version.
    pub model: String,
    /// Who may use the model.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub model_terms: String,
    /// The documents, in the order given.
    pub documents: Vec<Document>,
}

impl Report {
    /// A report in the current schema.
    pub fn new(model: String, documents: Vec<Document>) -> Self {
        Self { schema: 1, model, model_terms: String::new(), documents }
    }
}

/// The results for one document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// Where the document came from.
    pub path: String,
    /// For a row of a table or of JSON Lines, the line of the file that it starts on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// That row's own id, if a column was chosen for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Every paragraph, clean ones too.
    pub paragraphs: Vec<Paragraph>,
    /// What was left unchecked, or may have been.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Document {
    /// Names a document's results.
    pub fn new(path: String, paragraphs: Vec<Paragraph>) -> Self {
        Self { path, line: None, id: None, paragraphs, warnings: Vec::new() }
    }

    /// Its path, and its place in that file if it is a row.
    pub fn name(&self) -> String {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let id = self.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        format!("{}{line}{id}", self.path)
    }
}

/// The verdict on one paragraph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paragraph {
    /// The offset of its first character.
    pub start: usize,
    /// The offset after its last character.
    pub end: usize,
    /// The paragraph as written.
    pub text: String,
    /// The calibrated PCL score.
    pub score: f32,
    /// Whether the score reaches the threshold.
    pub flagged: bool,
    /// The calibrated category scores.
    pub categories: PerCategory<f32>,
    /// In reading order. There is at least one if the paragraph is flagged, and otherwise none.
    pub findings: Vec<Finding>,
    /// What people are shown. In reading order, without overlap, and at least one if the paragraph is flagged.
    #[serde(default)]
    pub passages: Vec<Passage>,
    /// From a list, and not from the model. In reading order, without overlap.
    #[serde(default)]
    pub terms: Vec<Term>,
    /// Where it starts in its file, if it is from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

impl Paragraph {
    /// How sure the model is that it patronizes, as a sentence.
    pub fn certainty(&self) -> &'static str {
        match self.score {
            0.8.. => "The model is fairly sure about this paragraph.",
            0.5.. => "The model thinks this more likely than not.",
            0.3.. => "The model is unsure: this may well be fine.",
            _ => "This is a long shot: most like it are fine.",
        }
    }

    /// The same verdict for a paragraph that starts at another offset.
    #[must_use]
    pub fn placed_at(self, start: usize) -> Self {
        let old_start = self.start;
        self.with_offsets(|offset| offset - old_start + start)
    }

    /// The same verdict with each of its offsets converted, as to another unit.
    #[must_use]
    pub fn with_offsets(mut self, convert: impl Fn(usize) -> usize) -> Self {
        let findings =
            self.findings.iter_mut().flat_map(|finding| [&mut finding.start, &mut finding.end]);
        let passages = self.passages.iter_mut().flat_map(|passage| {
            let key = passage.key_words.iter_mut().flat_map(|key| [&mut key.start, &mut key.end]);
            key.chain([&mut passage.start, &mut passage.end])
        });
        let terms = self.terms.iter_mut().flat_map(|term| [&mut term.start, &mut term.end]);
        for offset in findings.chain(passages).chain(terms).chain([&mut self.start, &mut self.end])
        {
            *offset = convert(*offset);
        }
        self
    }
}

/// A run of whole words with one category. Findings of different categories may overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The way in which the words patronize.
    pub category: Category,
    /// The offset of the first character.
    pub start: usize,
    /// The offset after the last character.
    pub end: usize,
    /// The words as written.
    pub text: String,
    /// The paragraph's calibrated score for this category.
    pub score: f32,
    /// Whether the words are inside quotation marks or a block quote.
    pub quoted: bool,
}

impl Finding {
    /// `start` to `end`, with their unit.
    pub fn chars(&self) -> Range<CharOffset> {
        CharOffset(self.start)..CharOffset(self.end)
    }

    /// What the writer might ask themselves. It never suggests rewording a source.
    pub fn question(&self) -> &'static str {
        if self.quoted { crate::Advice::QUOTED_QUESTION } else { self.category.advice().question }
    }
}
