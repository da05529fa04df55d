//! RoBERTa's kind of tokenizer, without the engine for regular expressions that the tokenizers crate splits text with.

use serde::Deserialize;
use serde_json::Value;
use tokenizers::models::bpe::BPE;
use tokenizers::pre_tokenizers::byte_level::process_offsets;
use tokenizers::{Encoding, Model};
use unicode_normalization::char::is_combining_mark;

use super::word_pieces::AddedToken;

/// The parts of a `tokenizer.json`. Files of other kinds do not parse as this.
#[derive(Deserialize)]
pub struct BytePairs {
    added_tokens: Vec<AddedToken>,
    normalizer: Value,
    pre_tokenizer: Value,
    post_processor: Value,
    model: BPE,
}

impl BytePairs {
    /// With the ids that open and close a text. None if the file has anything more to it.
    pub fn read(json: &[u8]) -> Option<(Self, [u32; 2])> {
        let pairs: Self = serde_json::from_slice(json).ok()?;
        let (before, after) = (&pairs.pre_tokenizer, &pairs.post_processor);
        let id = |name: &str| u32::try_from(after[name][1].as_u64()?).ok();
        let frame = [id("cls")?, id("sep")?];
        let is_plain = pairs.normalizer.is_null()
            && (before["type"] == "ByteLevel" && before["use_regex"] != false)
            && (after["type"] == "RobertaProcessing" && after["trim_offsets"] == true)
            && [before, after].iter().all(|step| step["add_prefix_space"] == false)
            && pairs.added_tokens.iter().all(|token| token.adds_nothing_to(&pairs.model));
        is_plain.then_some((pairs, frame))
    }

    pub fn largest_id(&self) -> u32 {
        self.model.get_vocab().into_values().max().unwrap_or(0)
    }

    pub fn encode(&self, text: &str) -> tokenizers::Result<Encoding> {
        let (mut tokens, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let end = start + first_word(&text[start..]);
            let spelt = String::from_iter(text[start..end].bytes().map(letter_for));
            // Where each of its letters ends.
            let mut ends = spelt.char_indices().map(|(at, it)| at + it.len_utf8()).peekable();
            for mut token in self.model.tokenize(&spelt)? {
                let from = text.floor_char_boundary(start);
                while ends.next_if(|&at| at <= token.offsets.1).is_some() {
                    start += 1;
                }
                token.offsets = (from, text.ceil_char_boundary(start));
                tokens.push(token);
            }
            start = end;
        }
        let mut encoding = Encoding::from_tokens(tokens, 0);
        process_offsets(&mut encoding, false);
        Ok(encoding)
    }
}

/// The vocabulary spells printable bytes as in Latin-1, and the others in order from U+0100.
fn letter_for(byte: u8) -> char {
    let place = match byte {
        0..=32 => byte,
        127..=160 => byte - 94,
        173 => 67,
        _ => return byte.into(),
    };
    char::from_u32(256 + u32::from(place)).unwrap_or_default()
}

#[derive(PartialEq)]
enum Kind {
    Space,
    Number,
    Letter,
    Other,
}

fn kind(character: char) -> Kind {
    match character {
        _ if character.is_whitespace() => Kind::Space,
        _ if character.is_numeric() => Kind::Number,
        // Letters in circles and squares are alphabetic, and yet symbols.
        'Ⓐ'..='ⓩ' | '🄰'..='🆉' => Kind::Other,
        _ if character.is_alphabetic() && !is_combining_mark(character) => Kind::Letter,
        _ => Kind::Other,
    }
}

/// The bytes of a contraction, or of a run of one kind with any space before it.
fn first_word(text: &str) -> usize {
    let contractions = ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d"];
    if let Some(contraction) = contractions.iter().find(|it| text.starts_with(**it)) {
        return contraction.len();
    }
    let run = text.strip_prefix(' ').filter(|rest| !rest.is_empty()).unwrap_or(text);
    let own = run.chars().next().map(kind);
    let rest = run.trim_start_matches(|it| Some(kind(it)) == own);
    let end = text.len() - rest.len();
    // The last of several spaces goes with what follows.
    match text[..end].char_indices().next_back() {
        Some((last @ 1.., _)) if own == Some(Kind::Space) && !rest.is_empty() => last,
        _ => end,
    }
}

#[cfg(test)]
mod tests {
    use tokenizers::pre_tokenizers::byte_level::ByteLevel;
    use tokenizers::{OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer};

    use super::*;

    /// The tests' vocabulary has too few merges to show where words end.
    #[test]
    fn words_end_and_are_spelt_as_in_the_whole_pipeline() {
        let characters = ('\0'..'\u{800}').chain(('\u{800}'..'\u{ffff}').step_by(37));
        let mut text = String::from_iter(characters.flat_map(|it| ['a', it]));
        text += " we'll  see\n\n it's 'tis 4½ Ⅷ a🄰a😀a𝐀 ,'s \u{a0}\u{a0}x  ";
        let mut whole = PreTokenizedString::from(&*text);
        ByteLevel::new(false, true, true).pre_tokenize(&mut whole).unwrap();
        let mut rest = &*text;
        for (expected, ..) in whole.get_splits(OffsetReferential::Original, OffsetType::Byte) {
            let word;
            (word, rest) = rest.split_at(first_word(rest));
            assert_eq!(String::from_iter(word.bytes().map(letter_for)), expected, "{word:?}");
        }
    }
}
