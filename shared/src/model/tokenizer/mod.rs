//! From canonical text to windows of token ids.

mod byte_pairs;
mod file;
mod word_pieces;

use byte_pairs::BytePairs;
pub use file::read_tokenizer;
use std::ops::Range;
use word_pieces::WordPieces;

use crate::model::{Architecture, Error, Result};
use crate::text::Canonical;

/// A Hugging Face `tokenizer.json`, set up for one network.
pub struct Tokenizer {
    encode: Box<Encode>,
    first: u32,
    last: u32,
    /// Ordinary tokens in a window.
    capacity: usize,
    finds_sentences: bool,
}

type Encode = dyn Fn(&str) -> tokenizers::Result<tokenizers::Encoding> + Send + Sync;

fn malformed(reason: impl ToString) -> Error {
    Error::malformed("tokenizer.json", reason)
}

/// A paragraph's tokens, without the special ones.
#[derive(Clone, Debug)]
struct Tokens {
    ids: Vec<u32>,
    words: Vec<Option<usize>>,
    /// The tokens of each sentence.
    sentences: Vec<Range<usize>>,
}

/// As much of a paragraph as the network reads at once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Window {
    /// Token ids, between the opening and closing special tokens.
    pub ids: Vec<u32>,
    /// For each id, the canonical word that it is part of.
    pub words: Vec<Option<usize>>,
    /// For a head that scores sentences: the index of each one that is scored here, and its ids' places.
    pub sentences: Vec<(usize, Range<usize>)>,
}

impl Window {
    /// The places of the ids behind each of its verdicts: one for each sentence, or else one for all.
    pub(crate) fn pooled_rows(&self) -> Vec<Range<usize>> {
        let whole = self.sentences.is_empty().then_some(0..self.ids.len());
        self.sentences.iter().map(|(_, rows)| rows.clone()).chain(whole).collect()
    }
}

impl Tokenizer {
    /// Reads a `tokenizer.json` and checks it against the network.
    pub fn new(json: &[u8], architecture: &Architecture) -> Result<Self> {
        let plain = Self::if_plain(json, architecture);
        plain.unwrap_or_else(|| Self::of_any_kind(json, architecture))
    }

    pub(crate) fn of_plain_kind(json: &[u8], architecture: &Architecture) -> Result<Self> {
        let plain = Self::if_plain(json, architecture);
        plain.ok_or_else(|| malformed("it is of neither BERT's nor RoBERTa's kind"))?
    }

    fn if_plain(json: &[u8], architecture: &Architecture) -> Option<Result<Self>> {
        let (frame, largest, encode): (_, _, Box<Encode>) = match WordPieces::read(json) {
            Some((own, frame)) => (frame, own.largest_id(), Box::new(move |it| own.encode(it))),
            None => {
                let (own, frame) = BytePairs::read(json)?;
                (frame, own.largest_id(), Box::new(move |it| own.encode(it)))
            }
        };
        Some(Self::fitted(frame, largest, encode, architecture))
    }

    fn of_any_kind(json: &[u8], architecture: &Architecture) -> Result<Self> {
        let mut inner = read_tokenizer(json)?;
        // Some files pad and truncate on their own.
        inner.with_padding(None).with_truncation(None).map_err(malformed)?;
        // A draft that spells "[SEP]" is ordinary text.
        inner.set_encode_special_tokens(true);

        let frame = inner.encode("", true).map_err(malformed)?.get_ids().try_into();
        let frame = frame
            .map_err(|_| malformed("it must put one special token before a text and one after"))?;
        let largest = inner.get_vocab(true).into_values().max().unwrap_or(0);
        Self::fitted(frame, largest, Box::new(move |text| inner.encode(text, false)), architecture)
    }

    fn fitted(
        [first, last]: [u32; 2],
        largest: u32,
        encode: Box<Encode>,
        architecture: &Architecture,
    ) -> Result<Self> {
        architecture.validate()?;
        let (largest, vocabulary) = (largest.max(first).max(last), architecture.encoder.vocabulary);
        if largest as usize >= vocabulary {
            return Err(malformed(format!(
                "it has token id {largest}, but the encoder knows only {vocabulary} tokens"
            )));
        }
        let (capacity, finds_sentences) = (architecture.window - 2, architecture.head.sentences);
        Ok(Self { encode, first, last, capacity, finds_sentences })
    }

    /// Covers the whole paragraph with overlapping windows. One without words gets none.
    pub fn windows(&self, paragraph: &Canonical) -> Result<Vec<Window>> {
        if paragraph.words().is_empty() {
            return Ok(Vec::new());
        }
        let tokens = self.tokens(paragraph)?;
        let ranges: Vec<_> = window_ranges(tokens.ids.len(), self.capacity).collect();
        let window = |(at, range): (usize, &Range<usize>)| Window {
            ids: [&[self.first], &tokens.ids[range.clone()], &[self.last]].concat(),
            words: [&[None], &tokens.words[range.clone()], &[None]].concat(),
            sentences: sentences_in(&tokens.sentences, &ranges, at),
        };
        Ok(ranges.iter().enumerate().map(window).collect())
    }

    fn tokens(&self, paragraph: &Canonical) -> Result<Tokens> {
        let encoding =
            (self.encode)(paragraph.text()).map_err(|e| Error::Tokenizer(e.to_string()))?;
        let words = paragraph.words();
        let word_of = |&(start, end): &(usize, usize)| {
            let at = words.partition_point(|word| word.canonical_bytes.end <= start);
            words.get(at).filter(|word| word.canonical_bytes.start < end).map(|_| at)
        };
        let token_at = |byte| encoding.get_offsets().partition_point(|&(_, end)| end <= byte);
        let sentences = if self.finds_sentences { paragraph.sentences() } else { Vec::new() };
        let sentences = sentences.into_iter().map(|it| it.canonical_bytes);
        Ok(Tokens {
            sentences: sentences.map(|bytes| token_at(bytes.start)..token_at(bytes.end)).collect(),
            ids: encoding.get_ids().to_vec(),
            words: encoding.get_offsets().iter().map(word_of).collect(),
        })
    }
}

/// Full windows, evenly spread, that overlap by at least a quarter.
fn window_ranges(tokens: usize, capacity: usize) -> impl Iterator<Item = Range<usize>> {
    let excess = tokens.saturating_sub(capacity);
    let steps = excess.div_ceil(capacity * 3 / 4);
    (0..=steps).map(move |step| {
        // In 64 bits, because the product can pass a 32-bit usize in the browser.
        let start = (excess as u64 * step as u64 / steps.max(1) as u64) as usize;
        start..tokens.min(start + capacity)
    })
}

/// A sentence that is cut at a window's edge is left to a neighbour that has all of that piece and more.
fn sentences_in(
    sentences: &[Range<usize>],
    windows: &[Range<usize>],
    at: usize,
) -> Vec<(usize, Range<usize>)> {
    let own = &windows[at];
    let first = sentences.partition_point(|sentence| sentence.end <= own.start);
    let touched = (first..).zip(&sentences[first..]).take_while(|(_, it)| it.start < own.end);
    let mut touched: Vec<_> = touched.filter(|(_, sentence)| !sentence.is_empty()).collect();
    let is_scrap = |sentence: &Range<usize>| {
        (sentence.start < own.start && sentence.end <= windows[at - 1].end)
            || (sentence.end > own.end && sentence.start >= windows[at + 1].start)
    };
    if !touched.iter().all(|(_, sentence)| is_scrap(sentence)) {
        touched.retain(|(_, sentence)| !is_scrap(sentence));
    }
    // After the opening special token.
    let row = |token: usize| 1 + token.clamp(own.start, own.end) - own.start;
    touched.into_iter().map(|(index, it)| (index, row(it.start)..row(it.end))).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;
    use crate::model::bundle::Manifest;

    const OPEN: &str = include_str!("../../../../models/open/minilm/tokenizer.json");
    const ROBERTA: &str = include_str!("../../../../tests/reference/tiny-roberta/tokenizer.json");

    fn both_ways(json: &str) -> [Result<Tokenizer>; 2] {
        let manifest =
            Manifest::from_json(include_bytes!("../../../../models/open/manifest.json")).unwrap();
        [Tokenizer::of_plain_kind, Tokenizer::of_any_kind]
            .map(|read| read(json.as_bytes(), &manifest.members[0].architecture))
    }

    #[test]
    fn plain_kinds_alone_give_the_tokens_of_the_whole_pipeline() {
        let texts = "(\\PC{1,4}| [A-Za-z]{1,9}|\\[SEP\\]|\\[UNK\\]|</s>|##|É|İ|漢|n't|'[a-z]{1,2}|x{101}|[ \n\u{a0}\u{ad}]){0,60}";
        for json in [OPEN, ROBERTA] {
            let [alone, whole] = both_ways(json).map(Result::unwrap);
            let config = Config {
                rng_seed: RngSeed::Fixed(221),
                failure_persistence: None,
                ..Config::default()
            };
            let outcome = TestRunner::new(config).run(&texts, |text| {
                let [alone, whole] = [&alone, &whole].map(|it| (it.encode)(&text).unwrap());
                prop_assert_eq!(alone.get_ids(), whole.get_ids());
                prop_assert_eq!(alone.get_offsets(), whole.get_offsets());
                Ok(())
            });
            outcome.unwrap();
            assert_eq!([alone.first, alone.last], [whole.first, whole.last]);
        }
    }

    #[test]
    fn added_words_are_left_to_the_whole_pipeline() {
        for json in [OPEN, ROBERTA] {
            let mut json: serde_json::Value = serde_json::from_str(json).unwrap();
            json["added_tokens"][0]["special"] = false.into();
            assert_eq!(both_ways(&json.to_string()).map(|it| it.is_ok()), [false, true]);
        }
    }

    #[test]
    fn every_token_counts_in_its_own_sentence_in_some_window() {
        for (tokens, length) in (1..120).flat_map(|tokens| [1, 7, 19, 45].map(|it| (tokens, it))) {
            let starts = (0..tokens).step_by(length);
            let sentences: Vec<_> = starts.map(|at| at..tokens.min(at + length)).collect();
            let (windows, mut seen) =
                (Vec::from_iter(window_ranges(tokens, 30)), vec![false; tokens]);
            for (at, window) in windows.iter().enumerate() {
                for (sentence, rows) in sentences_in(&sentences, &windows, at) {
                    for token in rows.map(|row| window.start + row - 1) {
                        assert!(sentences[sentence].contains(&token) && window.contains(&token));
                        seen[token] = true;
                    }
                }
            }
            assert!(!seen.contains(&false), "{tokens} tokens in sentences of {length}");
        }
        let (sentences, windows) = ([0..28, 28..50], [0..30, 20..50]);
        assert_eq!(
            [0, 1].map(|at| sentences_in(&sentences, &windows, at)),
            [[(0, 1..29)], [(1, 9..31)]]
        );
    }

    #[test]
    fn windows_overlap_and_cover_every_token() {
        for capacity in [6, 7, 30, 158] {
            for tokens in 1..700 {
                let ranges: Vec<_> = window_ranges(tokens, capacity).collect();
                assert_eq!((ranges[0].start, ranges[ranges.len() - 1].end), (0, tokens));
                assert!(ranges.iter().all(|range| range.len() == tokens.min(capacity)));
                assert!(ranges.windows(2).all(|pair| pair[0].end - pair[1].start >= capacity / 4));
            }
        }
    }
}
