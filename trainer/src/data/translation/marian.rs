//! Reads a Marian checkpoint, such as those of OPUS-MT.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::layers::{Activation, Attention, Dense, FeedForward, Tensors};
use super::model::{Layer, Model, Stack, Style};

const EPSILON: f32 = 1e-5;

#[derive(Deserialize)]
struct Config {
    vocab_size: usize,
    d_model: usize,
    encoder_layers: usize,
    decoder_layers: usize,
    encoder_attention_heads: usize,
    decoder_attention_heads: usize,
    encoder_ffn_dim: usize,
    decoder_ffn_dim: usize,
    activation_function: Activation,
    scale_embedding: bool,
    share_encoder_decoder_embeddings: Option<bool>,
    decoder_start_token_id: u32,
    eos_token_id: u32,
}

pub fn load(config: serde_json::Value, mut tensors: Tensors) -> Result<Model> {
    let config = Config::deserialize(config).context("config.json is not valid")?;
    ensure!(
        config.share_encoder_decoder_embeddings != Some(false),
        "its two languages have separate vocabularies, which is not supported"
    );
    let (vocabulary, width) = (config.vocab_size, config.d_model);

    // One table is tied to four names, and a file may keep it under any.
    let names = [
        "model.shared.weight",
        "model.encoder.embed_tokens.weight",
        "model.decoder.embed_tokens.weight",
        "lm_head.weight",
    ];
    let name = names.into_iter().find(|name| tensors.has(name)).unwrap_or(names[0]);
    let table = tensors.take(name, &[vocabulary, width])?;
    let scale = if config.scale_embedding { (width as f32).sqrt() } else { 1.0 };
    Ok(Model {
        output: Dense::new(&table, tensors.take("final_logits_bias", &[1, vocabulary])?),
        embeddings: table.iter().map(|value| value * scale).collect(),
        width,
        encoder: stack(&config, &mut tensors, false)?,
        decoder: stack(&config, &mut tensors, true)?,
        start: config.decoder_start_token_id,
        end: config.eos_token_id,
    })
}

fn stack(config: &Config, tensors: &mut Tensors, is_decoder: bool) -> Result<Stack> {
    let (name, layers, heads, inner) = if is_decoder {
        ("decoder", config.decoder_layers, config.decoder_attention_heads, config.decoder_ffn_dim)
    } else {
        ("encoder", config.encoder_layers, config.encoder_attention_heads, config.encoder_ffn_dim)
    };
    let width = config.d_model;
    ensure!(
        width.is_multiple_of(heads),
        "its width of {width} does not divide among {heads} heads"
    );
    let layer = |index: usize| {
        let path = |part: &str| format!("model.{name}.layers.{index}.{part}");
        let mut attention = |kind: &str| {
            let [q, k, v, out] = ["q", "k", "v", "out"]
                .map(|part| tensors.dense(&path(&format!("{kind}.{part}_proj")), width, width));
            let norm = tensors.norm(&path(&format!("{kind}_layer_norm")), width, true, EPSILON)?;
            anyhow::Ok(Attention {
                projections: [q?, k?, v?, out?],
                heads,
                scale: ((width / heads) as f32).sqrt().recip(),
                norm,
            })
        };
        Ok(Layer {
            own: attention("self_attn")?,
            cross: is_decoder.then(|| attention("encoder_attn")).transpose()?,
            feed_forward: FeedForward {
                expand: tensors.dense(&path("fc1"), width, inner)?,
                activation: config.activation_function,
                gate: None,
                contract: tensors.dense(&path("fc2"), inner, width)?,
                norm: tensors.norm(&path("final_layer_norm"), width, true, EPSILON)?,
            },
        })
    };
    Ok(Stack { layers: (0..layers).map(layer).collect::<Result<_>>()?, style: Style::NormAfter })
}
