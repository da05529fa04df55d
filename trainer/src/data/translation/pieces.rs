//! Marian's vocabulary: a SentencePiece model that splits the source, and one table of ids.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use prost::Message;
use tokenizers::models::unigram::Unigram;
use tokenizers::normalizers::Precompiled;

use crate::system::pretrained::ModelFiles;

const SPACE: &str = "\u{2581}";
const UNKNOWN: &str = "<unk>";

/// The fields of SentencePiece's `ModelProto` that are needed.
#[derive(Message)]
struct ModelProto {
    #[prost(message, repeated, tag = "1")]
    pieces: Vec<ProtoEntry>,
    #[prost(message, optional, tag = "3")]
    normalizer: Option<NormalizerSpec>,
}

#[derive(Message)]
struct ProtoEntry {
    #[prost(string, tag = "1")]
    text: String,
    #[prost(float, tag = "2")]
    score: f32,
    /// 1, or none, for an ordinary piece.
    #[prost(int32, optional, tag = "3")]
    kind: Option<i32>,
}

#[derive(Message)]
struct NormalizerSpec {
    #[prost(bytes = "vec", tag = "2")]
    character_map: Vec<u8>,
}

pub struct Pieces {
    normalizer: Option<Precompiled>,
    splitter: Unigram,
    ids: HashMap<String, u32>,
    texts: HashMap<u32, String>,
}

impl Pieces {
    pub fn read(files: &ModelFiles) -> Result<Self> {
        let invalid = |error: &dyn std::fmt::Display| anyhow!("source.spm is not valid: {error}");
        let model =
            ModelProto::decode(&files.read("source.spm")?[..]).map_err(|error| invalid(&error))?;
        let map = model.normalizer.map(|spec| spec.character_map).filter(|map| !map.is_empty());
        let normalizer =
            map.map(|map| Precompiled::from(&map)).transpose().map_err(|error| invalid(&error))?;
        let ordinary = model.pieces.into_iter().filter(|piece| piece.kind.unwrap_or(1) == 1);
        let pieces = [(UNKNOWN.into(), 0.0)]
            .into_iter()
            .chain(ordinary.map(|piece| (piece.text, piece.score.into())));
        let splitter =
            Unigram::from(pieces.collect(), Some(0), false).map_err(|error| invalid(&error))?;

        let ids: HashMap<String, u32> = serde_json::from_slice(&files.read("vocab.json")?)
            .context("vocab.json is not valid")?;
        let texts = ids
            .iter()
            .filter(|(text, _)| *text != UNKNOWN)
            .map(|(text, &id)| (id, text.clone()))
            .collect();
        Ok(Self { normalizer, splitter, ids, texts })
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let text = self
            .normalizer
            .as_ref()
            .map_or(text.into(), |normalizer| normalizer.normalize_string(text));
        let marked: String = text.split_whitespace().flat_map(|word| [SPACE, word]).collect();
        let pieces = self
            .splitter
            .encode(&marked)
            .map_err(|error| anyhow!("the tokenizer failed: {error}"))?;
        let id = |piece: &String| {
            self.ids
                .get(piece)
                .or(self.ids.get(UNKNOWN))
                .copied()
                .context("vocab.json has no <unk>")
        };
        pieces.iter().map(id).collect()
    }

    pub fn decode(&self, ids: &[u32]) -> String {
        let marked: String =
            ids.iter().filter_map(|id| self.texts.get(id)).map(String::as_str).collect();
        marked.replace(SPACE, " ").trim().into()
    }
}
