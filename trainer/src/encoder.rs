//! Finds and reads a pretrained encoder.

use std::path::Path;

use anyhow::{Context, Result};
use eyelevel_core::network::Pretrained;
use serde_json::{Value, json};

use crate::files;
use crate::pretrained::ModelFiles;

pub struct EncoderFiles {
    pub pretrained: Pretrained,
    pub tokenizer_json: Vec<u8>,
}

/// `name` is a folder, relative to `base`, or else a model on the hub.
pub fn load(name: &str, base: &Path) -> Result<EncoderFiles> {
    let attempt = || {
        let files = ModelFiles::locate(name, base)?;
        let config = files.read("config.json")?;
        let tokenizer_json = match files.find("tokenizer.json")? {
            Some(path) => files::read(&path)?,
            None => byte_pair_tokenizer(&files)
                .context("it has no tokenizer.json, and none could be made")?,
        };
        anyhow::Ok(EncoderFiles {
            pretrained: Pretrained::new(&config, files.tensors()?)?,
            tokenizer_json,
        })
    };
    attempt().with_context(|| format!("cannot load the encoder `{name}`"))
}

/// A `tokenizer.json` from the two files that older RoBERTa and DeBERTa models have instead.
fn byte_pair_tokenizer(files: &ModelFiles) -> Result<Vec<u8>> {
    let vocabulary: Value =
        serde_json::from_slice(&files.read("vocab.json")?).context("vocab.json is not valid")?;
    let merges = files::decode(files.read("merges.txt")?, "merges.txt")?;
    let merges: Vec<_> =
        merges.lines().filter(|line| !line.is_empty() && !line.starts_with("#version")).collect();
    let special = |names: [&str; 2]| {
        let found = names.into_iter().find_map(|name| Some(json!([name, vocabulary.get(name)?])));
        found.with_context(|| format!("vocab.json has no {}", names.join(" or ")))
    };
    let bytes = json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true});
    Ok(serde_json::to_vec(&json!({
        "version": "1.0",
        "pre_tokenizer": bytes,
        "post_processor": {
            "type": "RobertaProcessing",
            "cls": special(["[CLS]", "<s>"])?,
            "sep": special(["[SEP]", "</s>"])?,
            "add_prefix_space": false,
            "trim_offsets": true,
        },
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merges},
    }))?)
}

impl EncoderFiles {
    /// Makes the tokenizer lower-case its text, wherever it is used from now on.
    pub fn lowercase(&mut self) -> Result<()> {
        let mut tokenizer: serde_json::Map<_, _> =
            serde_json::from_slice(&self.tokenizer_json).context("tokenizer.json is not valid")?;
        let own = tokenizer.remove("normalizer").filter(|normalizer| !normalizer.is_null());
        let steps: Vec<_> = own.into_iter().chain([json!({"type": "Lowercase"})]).collect();
        tokenizer.insert("normalizer".into(), json!({"type": "Sequence", "normalizers": steps}));
        self.tokenizer_json = serde_json::to_vec(&tokenizer)?;
        Ok(())
    }
}

#[cfg(test)]
#[path = "../../tests/parity.rs"]
mod parity;
