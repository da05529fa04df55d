//! From canonical text to windows of token ids.

use std::ops::Range;

use crate::text::Canonical;
use crate::{Architecture, Error, Result};

/// A Hugging Face `tokenizer.json`, set up for one network.
pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    first: u32,
    last: u32,
    /// Ordinary tokens in a window.
    capacity: usize,
}

/// A paragraph's tokens, without the special ones.
#[derive(Clone, Debug)]
struct Tokens {
    ids: Vec<u32>,
    words: Vec<Option<usize>>,
}

/// As much of a paragraph as the network reads at once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Window {
    /// Token ids, between the opening and closing special tokens.
    pub ids: Vec<u32>,
    /// For each id, the canonical word that it is part of.
    pub words: Vec<Option<usize>>,
}

impl Tokenizer {
    /// Reads a `tokenizer.json` and checks it against the network.
    pub fn new(json: &[u8], architecture: &Architecture) -> Result<Self> {
        architecture.validate()?;
        let malformed = |reason: String| Error::malformed("tokenizer.json", reason);
        let mut inner = crate::read_tokenizer(json)?;
        // Some files pad and truncate on their own.
        inner.with_padding(None).with_truncation(None).map_err(|e| malformed(e.to_string()))?;
        // A draft that spells "[SEP]" is ordinary text.
        inner.set_encode_special_tokens(true);

        let frame = inner.encode("", true).map_err(|e| malformed(e.to_string()))?;
        let &[first, last] = frame.get_ids() else {
            return Err(malformed(
                "it must put one special token before a text and one after".into(),
            ));
        };
        let largest = inner.get_vocab(true).into_values().fold(first.max(last), u32::max);
        let vocabulary = architecture.encoder.vocabulary;
        if largest as usize >= vocabulary {
            return Err(malformed(format!(
                "it has token id {largest}, but the encoder knows only {vocabulary} tokens"
            )));
        }
        Ok(Self { inner, first, last, capacity: architecture.window - 2 })
    }

    /// Covers the whole paragraph with overlapping windows. One without words gets none.
    pub fn windows(&self, paragraph: &Canonical) -> Result<Vec<Window>> {
        if paragraph.words().is_empty() {
            return Ok(Vec::new());
        }
        let tokens = self.tokens(paragraph)?;
        let window = |range: Range<usize>| Window {
            ids: [&[self.first], &tokens.ids[range.clone()], &[self.last]].concat(),
            words: [&[None], &tokens.words[range], &[None]].concat(),
        };
        Ok(window_ranges(tokens.ids.len(), self.capacity).map(window).collect())
    }

    fn tokens(&self, paragraph: &Canonical) -> Result<Tokens> {
        let encoding = self
            .inner
            .encode(paragraph.text(), false)
            .map_err(|e| Error::Tokenizer(e.to_string()))?;
        let words = paragraph.words();
        let word_of = |&(start, end): &(usize, usize)| {
            let at = words.partition_point(|word| word.canonical_bytes.end <= start);
            words.get(at).filter(|word| word.canonical_bytes.start < end).map(|_| at)
        };
        Ok(Tokens {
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

#[cfg(test)]
mod tests {
    use super::window_ranges;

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
