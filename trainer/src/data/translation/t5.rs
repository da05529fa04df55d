//! Reads a T5 or Flan-T5 checkpoint.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::layers::{Activation, Attention, Dense, FeedForward, Tensors};
use super::model::{DistanceBias, Layer, Model, Stack, Style};

#[derive(Deserialize)]
struct Config {
    vocab_size: usize,
    d_model: usize,
    d_kv: usize,
    d_ff: usize,
    num_layers: usize,
    num_decoder_layers: Option<usize>,
    num_heads: usize,
    relative_attention_num_buckets: usize,
    relative_attention_max_distance: Option<usize>,
    layer_norm_epsilon: f32,
    feed_forward_proj: Option<String>,
    /// Older files say this by tying the output to the embeddings.
    scale_decoder_outputs: Option<bool>,
    tie_word_embeddings: Option<bool>,
    pad_token_id: u32,
    eos_token_id: u32,
}

pub fn load(config: serde_json::Value, mut tensors: Tensors) -> Result<Model> {
    let config = Config::deserialize(config).context("config.json is not valid")?;
    ensure!(config.relative_attention_num_buckets >= 4, "it has fewer than 4 buckets of distances");
    let shape @ [vocabulary, width] = [config.vocab_size, config.d_model];
    let embeddings = tensors.take("shared.weight", &shape)?;
    let mut output = if tensors.has("lm_head.weight") {
        tensors.take("lm_head.weight", &shape)?
    } else {
        embeddings.clone()
    };
    if config.scale_decoder_outputs.or(config.tie_word_embeddings).unwrap_or(true) {
        output.iter_mut().for_each(|weight| *weight /= (width as f32).sqrt());
    }
    Ok(Model {
        output: Dense::new(&output, vec![0.0; vocabulary]),
        embeddings,
        width,
        encoder: stack(&config, &mut tensors, false)?,
        decoder: stack(&config, &mut tensors, true)?,
        start: config.pad_token_id,
        end: config.eos_token_id,
    })
}

fn stack(config: &Config, tensors: &mut Tensors, is_decoder: bool) -> Result<Stack> {
    let Config { d_model: width, d_ff, num_heads: heads, layer_norm_epsilon: epsilon, .. } =
        *config;
    let (name, layers) = if is_decoder {
        ("decoder", config.num_decoder_layers.unwrap_or(config.num_layers))
    } else {
        ("encoder", config.num_layers)
    };
    let (activation, gated) = match config.feed_forward_proj.as_deref().unwrap_or("relu") {
        "relu" => (Activation::Relu, false),
        "gated-gelu" => (Activation::GeluNew, true),
        other => bail!("its feed_forward_proj is `{other}`, not `relu` or `gated-gelu`"),
    };
    let layer = |index: usize| {
        let path = |block: usize, part: &str| format!("{name}.block.{index}.layer.{block}.{part}");
        let mut attention = |block: usize, kind: &str| {
            let inner = heads.saturating_mul(config.d_kv);
            let [q, k, v] = ["q", "k", "v"]
                .map(|part| tensors.dense(&path(block, &format!("{kind}.{part}")), width, inner));
            let out = tensors.dense(&path(block, &format!("{kind}.o")), inner, width)?;
            let norm = tensors.norm(&path(block, "layer_norm"), width, false, epsilon)?;
            anyhow::Ok(Attention { projections: [q?, k?, v?, out], heads, scale: 1.0, norm })
        };
        let last = 1 + usize::from(is_decoder);
        Ok(Layer {
            own: attention(0, "SelfAttention")?,
            cross: is_decoder.then(|| attention(1, "EncDecAttention")).transpose()?,
            feed_forward: FeedForward {
                expand: tensors.dense(
                    &path(last, if gated { "DenseReluDense.wi_0" } else { "DenseReluDense.wi" }),
                    width,
                    d_ff,
                )?,
                activation,
                gate: gated
                    .then(|| tensors.dense(&path(last, "DenseReluDense.wi_1"), width, d_ff))
                    .transpose()?,
                contract: tensors.dense(&path(last, "DenseReluDense.wo"), d_ff, width)?,
                norm: tensors.norm(&path(last, "layer_norm"), width, false, epsilon)?,
            },
        })
    };
    let layers = (0..layers).map(layer).collect::<Result<_>>()?;
    let table = format!("{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight");
    let distances = DistanceBias {
        table: tensors.take(&table, &[config.relative_attention_num_buckets, heads])?,
        heads,
        furthest: config.relative_attention_max_distance.unwrap_or(128),
        looks_ahead: !is_decoder,
    };
    let last_norm = tensors.norm(&format!("{name}.final_layer_norm"), width, false, epsilon)?;
    Ok(Stack { layers, style: Style::NormBefore { distances, last_norm } })
}
