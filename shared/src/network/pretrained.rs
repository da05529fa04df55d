//! Reads a Hugging Face checkpoint into the encoder's own names and layout.

use safetensors::SafeTensors;
use serde::Deserialize;

use super::{Array, Arrays, expect_shape};
use crate::{EncoderConfig, Error, Result};

/// A pretrained encoder, without a head.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pretrained {
    /// Its sizes.
    pub config: EncoderConfig,
    /// Its tensors, named as [`Encoder::load`](super::Encoder::load) expects.
    pub weights: Arrays,
}

#[derive(Deserialize)]
struct HubConfig {
    vocab_size: usize,
    max_position_embeddings: usize,
    hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    hidden_act: String,
    layer_norm_eps: Option<f64>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
}

impl Pretrained {
    /// Reads the contents of a BERT or RoBERTa `config.json` and `model.safetensors`.
    pub fn read(config_json: &[u8], safetensors: &[u8]) -> Result<Self> {
        let (config, unused_positions) = read_config(config_json)?;
        let tensors = SafeTensors::deserialize(safetensors)
            .map_err(|e| Error::malformed("model.safetensors", e))?;
        let weights = Source { tensors }.rename(&config, unused_positions)?;
        Ok(Self { config, weights })
    }
}

/// Also returns how many rows of the position table come before the first real position.
fn read_config(json: &[u8]) -> Result<(EncoderConfig, usize)> {
    #[derive(Deserialize)]
    struct Family {
        model_type: String,
    }
    let malformed = |error| Error::malformed("config.json", error);
    let unsupported = |reason| Err(Error::UnsupportedEncoder(reason));

    let Family { model_type } = serde_json::from_slice(json).map_err(malformed)?;
    if !matches!(model_type.as_str(), "bert" | "roberta") {
        return unsupported(format!(
            "its model_type is `{model_type}`; choose a `bert` or `roberta` model"
        ));
    }
    let hub: HubConfig = serde_json::from_slice(json).map_err(malformed)?;
    if hub.hidden_act != "gelu" {
        return unsupported(format!("its hidden_act is `{}`, not `gelu`", hub.hidden_act));
    }
    if let Some(kind) = hub.position_embedding_type.filter(|kind| kind != "absolute") {
        return unsupported(format!("its position_embedding_type is `{kind}`, not `absolute`"));
    }
    // RoBERTa numbers positions from just after its padding id.
    let unused_positions =
        if model_type == "roberta" { hub.pad_token_id.unwrap_or(1).saturating_add(1) } else { 0 };
    let config = EncoderConfig {
        vocabulary: hub.vocab_size,
        positions: hub.max_position_embeddings.saturating_sub(unused_positions),
        width: hub.hidden_size,
        layers: hub.num_hidden_layers,
        heads: hub.num_attention_heads,
        feed_forward: hub.intermediate_size,
        norm_epsilon: hub.layer_norm_eps.unwrap_or(1e-12),
    };
    config.validate()?;
    Ok((config, unused_positions))
}

struct Source<'a> {
    tensors: SafeTensors<'a>,
}

impl Source<'_> {
    fn rename(&self, config: &EncoderConfig, unused_positions: usize) -> Result<Arrays> {
        let (width, inner) = (config.width, config.feed_forward);
        let mut arrays = Arrays::default();
        let words =
            self.shaped("embeddings.word_embeddings.weight", &[config.vocabulary, width])?;
        arrays.0.insert("embeddings.words".into(), words);
        arrays.0.insert("embeddings.positions".into(), self.positions(config, unused_positions)?);

        // Several modules under one name are stacked, which makes one product of three.
        let mut add = |ours: &str, theirs: &[String], weight_shape: &[usize]| {
            for (part, shape) in [("weight", weight_shape), ("bias", &weight_shape[..1])] {
                let mut stacked = Array { shape: shape.to_vec(), values: Vec::new() };
                stacked.shape[0] *= theirs.len();
                for module in theirs {
                    stacked.values.extend(self.shaped(&format!("{module}.{part}"), shape)?.values);
                }
                arrays.0.insert(format!("{ours}.{part}"), stacked);
            }
            Ok::<_, Error>(())
        };
        add("embeddings.norm", &["embeddings.LayerNorm".into()], &[width])?;
        for layer in 0..config.layers {
            let modules: [(&str, &[&str], &[usize]); 6] = [
                (
                    "projection",
                    &["attention.self.query", "attention.self.key", "attention.self.value"],
                    &[width, width],
                ),
                ("mix", &["attention.output.dense"], &[width, width]),
                ("attention_norm", &["attention.output.LayerNorm"], &[width]),
                ("expand", &["intermediate.dense"], &[inner, width]),
                ("contract", &["output.dense"], &[width, inner]),
                ("output_norm", &["output.LayerNorm"], &[width]),
            ];
            for (ours, theirs, shape) in modules {
                let theirs: Vec<_> =
                    theirs.iter().map(|module| format!("encoder.layer.{layer}.{module}")).collect();
                add(&format!("layers.{layer}.{ours}"), &theirs, shape)?;
            }
        }
        Ok(arrays)
    }

    /// Every token is in the first segment, so that segment's embedding joins the positions'.
    fn positions(&self, config: &EncoderConfig, unused: usize) -> Result<Array> {
        let width = config.width;
        let table = self
            .shaped("embeddings.position_embeddings.weight", &[unused + config.positions, width])?;
        let name = "embeddings.token_type_embeddings.weight";
        let segments = self.array(name)?;
        let count = segments.shape.first().map_or(1, |&count| count.max(1));
        expect_shape(name, &segments.shape, &[count, width])?;
        let first_segment = segments.values[..width].iter().cycle();
        let values =
            table.values[unused * width..].iter().zip(first_segment).map(|(a, b)| a + b).collect();
        Ok(Array { shape: vec![config.positions, width], values })
    }

    fn shaped(&self, name: &str, shape: &[usize]) -> Result<Array> {
        let array = self.array(name)?;
        expect_shape(name, &array.shape, shape)?;
        Ok(array)
    }

    /// Checkpoints with a task head prefix their names, and old ones say gamma and beta.
    fn array(&self, name: &str) -> Result<Array> {
        let old = name
            .replace("LayerNorm.weight", "LayerNorm.gamma")
            .replace("LayerNorm.bias", "LayerNorm.beta");
        let view = ["", "bert.", "roberta."]
            .iter()
            .flat_map(|prefix| [format!("{prefix}{name}"), format!("{prefix}{old}")])
            .find_map(|candidate| self.tensors.tensor(&candidate).ok());
        Array::from_view(name, &view.ok_or_else(|| Error::MissingTensor(name.into()))?)
    }
}
