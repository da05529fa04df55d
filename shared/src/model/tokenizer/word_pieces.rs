//! BERT's kind of tokenizer, from the parts of the tokenizers crate that it needs.
//!
//! The crate's whole pipeline brings two engines for regular expressions, and is half of a worker's download.

use serde::Deserialize;
use serde_json::Value;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::{Encoding, Model, Normalizer, OffsetType, PreTokenizedString, PreTokenizer};

/// The parts of a `tokenizer.json`. Files of other kinds do not parse as this.
#[derive(Deserialize)]
pub struct WordPieces {
    added_tokens: Vec<AddedToken>,
    normalizer: BertNormalizer,
    pre_tokenizer: BertPreTokenizer,
    post_processor: Value,
    model: WordPiece,
}

#[derive(Deserialize)]
pub struct AddedToken {
    content: String,
    special: bool,
}

impl AddedToken {
    pub fn adds_nothing_to(&self, model: &impl Model) -> bool {
        self.special && model.token_to_id(&self.content).is_some()
    }
}

impl WordPieces {
    /// With the ids that open and close a text. None if the file has anything more to it.
    pub fn read(json: &[u8]) -> Option<(Self, [u32; 2])> {
        let pieces: Self = serde_json::from_slice(json).ok()?;
        let template = &pieces.post_processor;
        let [first, text, last] = &template["single"].as_array()?[..] else { return None };
        let id = |piece: &Value| {
            let token = &template["special_tokens"][piece["SpecialToken"]["id"].as_str()?];
            let [id] = &token["ids"].as_array()?[..] else { return None };
            u32::try_from(id.as_u64()?).ok()
        };
        let frame = [id(first)?, id(last)?];
        let adds_nothing = |token: &AddedToken| token.adds_nothing_to(&pieces.model);
        let is_plain =
            text["Sequence"]["id"] == "A" && pieces.added_tokens.iter().all(adds_nothing);
        is_plain.then_some((pieces, frame))
    }

    pub fn largest_id(&self) -> u32 {
        self.model.get_vocab().into_values().max().unwrap_or(0)
    }

    pub fn encode(&self, text: &str) -> tokenizers::Result<Encoding> {
        let mut text = PreTokenizedString::from(text);
        text.normalize(|whole| self.normalizer.normalize(whole))?;
        self.pre_tokenizer.pre_tokenize(&mut text)?;
        text.tokenize(|word| self.model.tokenize(word.get()))?;
        text.into_encoding(None, 0, OffsetType::Byte)
    }
}
