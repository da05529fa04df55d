//! Neural translation on the CPU, with Marian or T5 models.
//!
//! It is written on our own products, which let sentences of any lengths share a batch. candle's
//! versions of these models have no padding mask, and so translate one sentence at a time.

mod layers;
mod marian;
mod model;
mod pieces;
mod t5;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;
use serde_json::Value;

use crate::system::pretrained::ModelFiles;
use layers::Tensors;
use model::Model;
use pieces::Pieces;

/// Enough rows that reading the weights is a small part of each step.
const SENTENCES_IN_A_BATCH: usize = 96;
const LONGEST_SENTENCE: usize = 250;

#[derive(Clone, Copy)]
pub enum Direction {
    IntoFrench,
    IntoEnglish,
}

pub struct Translator {
    model: Model,
    vocabulary: Vocabulary,
}

enum Vocabulary {
    /// A Marian model knows one direction only.
    Marian(Box<Pieces>),
    /// T5 is told which.
    T5(Box<tokenizers::Tokenizer>),
}

impl Translator {
    /// `name` is a folder, or else a model on the hub.
    pub fn load(name: &str) -> Result<Self> {
        let attempt = || {
            let files = ModelFiles::locate(name, Path::new(""))?;
            let config: Value = serde_json::from_slice(&files.read("config.json")?)
                .context("config.json is not valid")?;
            Ok(match config["model_type"].as_str().unwrap_or("missing") {
                "marian" => Self {
                    vocabulary: Vocabulary::Marian(Box::new(Pieces::read(&files)?)),
                    model: marian::load(config, Tensors(files.tensors()?))?,
                },
                "t5" => {
                    let tokenizer = eyelevel_core::read_tokenizer(&files.read("tokenizer.json")?)?;
                    Self {
                        vocabulary: Vocabulary::T5(Box::new(tokenizer)),
                        model: t5::load(config, Tensors(files.tensors()?))?,
                    }
                }
                other => bail!("its model_type is `{other}`; choose a `marian` or `t5` model"),
            })
        };
        attempt().with_context(|| format!("cannot load the translation model `{name}`"))
    }

    pub fn knows_both_directions(&self) -> bool {
        matches!(self.vocabulary, Vocabulary::T5(_))
    }

    /// Translates each sentence greedily. One that is too long, or whose translation does not end, gets none.
    pub fn translate(
        &self,
        sentences: &[&str],
        direction: Direction,
    ) -> Result<Vec<Option<String>>> {
        let mut inputs = Vec::new();
        for (index, sentence) in sentences.iter().enumerate() {
            inputs.extend(
                Some((index, self.encode(sentence, direction)?))
                    .filter(|(_, ids)| ids.len() <= LONGEST_SENTENCE),
            );
        }
        // Sentences of like length finish together.
        inputs.sort_by_key(|(_, ids)| std::cmp::Reverse(ids.len()));
        let batch = |batch: &[(usize, Vec<u32>)]| {
            let sources: Vec<_> = batch.iter().map(|(_, ids)| ids.as_slice()).collect();
            batch
                .iter()
                .map(|(index, _)| *index)
                .zip(self.model.generate(&sources, |_, _| {}))
                .collect::<Vec<_>>()
        };
        let outputs: Vec<_> =
            inputs.chunks(SENTENCES_IN_A_BATCH).par_bridge().flat_map_iter(batch).collect();

        let mut translations = vec![None; sentences.len()];
        for (index, ids) in outputs {
            translations[index] = ids.map(|ids| self.decode(&ids)).transpose()?;
        }
        Ok(translations)
    }

    fn encode(&self, sentence: &str, direction: Direction) -> Result<Vec<u32>> {
        let mut ids = match &self.vocabulary {
            Vocabulary::Marian(pieces) => pieces.encode(sentence)?,
            Vocabulary::T5(tokenizer) => {
                let languages = match direction {
                    Direction::IntoFrench => "English to French",
                    Direction::IntoEnglish => "French to English",
                };
                let encoding =
                    tokenizer.encode(format!("translate {languages}: {sentence}"), false);
                encoding.map_err(|error| anyhow!("the tokenizer failed: {error}"))?.get_ids().into()
            }
        };
        ids.push(self.model.end);
        self.model.expect_known(&ids).map(|()| ids)
    }

    fn decode(&self, ids: &[u32]) -> Result<String> {
        match &self.vocabulary {
            Vocabulary::Marian(pieces) => Ok(pieces.decode(ids)),
            Vocabulary::T5(tokenizer) => tokenizer
                .decode(ids, true)
                .map_err(|error| anyhow!("the tokenizer failed: {error}")),
        }
    }
}

#[cfg(test)]
mod parity;
