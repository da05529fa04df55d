//! Finds and reads a pretrained encoder.

use std::path::Path;

use anyhow::{Context, Result, bail};
use eyelevel_core::network::Pretrained;

use crate::files;
use crate::hub::{self, Hub};

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

pub struct EncoderFiles {
    pub pretrained: Pretrained,
    pub tokenizer_json: Vec<u8>,
}

/// `name` is a folder, relative to `base`, or else a model on the hub.
pub fn load(name: &str, base: &Path) -> Result<EncoderFiles> {
    let local = base.join(name);
    let folder = if local.is_dir() {
        local
    } else if hub::is_model_name(name) {
        Hub::from_environment()?.snapshot(name, &FILES)?
    } else {
        bail!(
            "the encoder `{name}` is neither a hub name such as FacebookAI/roberta-base nor a folder (looked for {})",
            local.display()
        );
    };
    let [config, tokenizer_json, weights] = FILES.map(|file| {
        files::read(&folder.join(file))
            .with_context(|| format!("an encoder's folder needs {}", FILES.join(", ")))
    });
    let pretrained = Pretrained::read(&config?, &weights?)
        .with_context(|| format!("cannot load the encoder in {}", folder.display()))?;
    Ok(EncoderFiles { pretrained, tokenizer_json: tokenizer_json? })
}

#[cfg(test)]
#[path = "../../tests/parity.rs"]
mod parity;
