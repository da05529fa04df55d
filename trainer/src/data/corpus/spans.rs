//! The annotators' spans, checked against their paragraphs and turned into word labels.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use eyelevel_core::text::Canonical;
use eyelevel_core::{Category, PerCategory};

use crate::system::table::read_by_position;

const COLUMNS: [&str; 10] = [
    "par_id",
    "art_id",
    "text",
    "keyword",
    "country_code",
    "span_start",
    "span_finish",
    "span_text",
    "pcl_category",
    "number_of_annotators",
];

pub const CORPUS_NAMES: PerCategory<&str> = PerCategory([
    "Unbalanced_power_relations",
    "Shallow_solution",
    "Presupposition",
    "Authority_voice",
    "Metaphors",
    "Compassion",
    "The_poorer_the_merrier",
]);

struct Span {
    /// The file and line.
    source: String,
    start: usize,
    text: String,
    category: Category,
}

/// Spans by paragraph id.
pub struct Spans(HashMap<String, Vec<Span>>);

impl Spans {
    pub fn read(path: &Path) -> Result<Self> {
        let mut spans: HashMap<_, Vec<_>> = HashMap::new();
        for record in read_by_position(path, b'\t', &COLUMNS)? {
            let (start, name) = (record.field(5), record.field(8));
            let category = CORPUS_NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name));
            let span = Span {
                source: record.to_string(),
                start: start
                    .parse()
                    .ok()
                    .with_context(|| format!("{record}: span_start is {start:?}, not a number"))?,
                text: record.field(7).into(),
                category: category
                    .with_context(|| {
                        format!(
                            "{record}: the category {name:?} is not one of {}",
                            CORPUS_NAMES.0.join(", ")
                        )
                    })?
                    .0,
            };
            spans.entry(record.field(0).into()).or_default().push(span);
        }
        Ok(Self(spans))
    }

    /// Labels each word that a span touches. Spans that cannot be found are added to `lost`.
    pub fn word_labels(
        &self,
        id: &str,
        original: &str,
        canonical: &Canonical,
        lost: &mut Vec<String>,
    ) -> Vec<PerCategory<bool>> {
        let mut labels = vec![PerCategory::default(); canonical.words().len()];
        for span in self.0.get(id).into_iter().flatten() {
            let Some(chars) = locate(original, &span.text, span.start) else {
                lost.push(span.source.clone());
                continue;
            };
            mark(&mut labels, canonical, &chars, span.category);
        }
        labels
    }
}

/// Gives `category` to each word that `chars` touches.
pub fn mark(
    labels: &mut [PerCategory<bool>],
    canonical: &Canonical,
    chars: &Range<usize>,
    category: Category,
) {
    for (is_touched, label) in touched(canonical, std::slice::from_ref(chars)).zip(labels) {
        label[category] |= is_touched;
    }
}

/// For each word, whether one of these runs of characters touches it.
pub fn touched(canonical: &Canonical, runs: &[Range<usize>]) -> impl Iterator<Item = bool> {
    let words = canonical.words().iter().map(|word| &word.original_chars);
    words.map(move |word| runs.iter().any(|run| word.start < run.end && run.start < word.end))
}

/// The occurrence of `span` nearest to `start`. The corpus's offsets are often a character off.
pub fn locate(paragraph: &str, span: &str, start: usize) -> Option<Range<usize>> {
    let (paragraph, span) = (with_plain_spaces(paragraph), with_plain_spaces(span));
    let starts = paragraph
        .char_indices()
        .enumerate()
        .filter(|(_, (byte, _))| !span.is_empty() && paragraph[*byte..].starts_with(&span));
    let nearest =
        starts.map(|(position, _)| position).min_by_key(|position| position.abs_diff(start))?;
    Some(nearest..nearest + span.chars().count())
}

/// Whoever types a span cannot see that the text has a no-break space or a line end there.
fn with_plain_spaces(text: &str) -> String {
    text.replace(char::is_whitespace, " ")
}
