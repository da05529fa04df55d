//! The transformer encoder of BERT and RoBERTa.

use burn::tensor::Tensor;

use super::{Batch, Kernels, Linear, Norm, Table, Weights};
use crate::{EncoderConfig, Result};

/// A stack of post-norm transformer layers over word and position embeddings.
pub struct Encoder<M> {
    words: Table,
    positions: Table,
    norm: Norm,
    layers: Vec<Layer<M>>,
    heads: usize,
}

struct Layer<M> {
    projection: Linear<M>,
    mix: Linear<M>,
    attention_norm: Norm,
    expand: Linear<M>,
    contract: Linear<M>,
    output_norm: Norm,
}

impl<M> Encoder<M> {
    /// Builds the encoder from tensors named `embeddings.*` and `layers.N.*`.
    pub fn load(config: &EncoderConfig, weights: &mut impl Weights<Matrix = M>) -> Result<Self> {
        config.validate()?;
        Ok(Self {
            words: weights.table("embeddings.words", [config.vocabulary, config.width])?,
            positions: weights.table("embeddings.positions", [config.positions, config.width])?,
            norm: Norm::load(weights, "embeddings.norm", config)?,
            layers: (0..config.layers)
                .map(|index| Layer::load(config, weights, index))
                .collect::<Result<_>>()?,
            heads: config.heads,
        })
    }

    /// The last layer's hidden states, `[tokens, width]`.
    pub fn forward(
        &self,
        batch: &Batch,
        kernels: &impl Kernels<Matrix = M>,
        dropout: f64,
    ) -> Tensor<2> {
        let layout = kernels.layout(batch);
        let embedded = kernels.add_norm(
            self.words.rows(batch.ids()),
            self.positions.rows(batch.positions()),
            &self.norm,
            0.0,
        );
        let mut hidden = kernels.dropout(embedded, dropout);
        for layer in &self.layers {
            let projected = kernels.linear(hidden.clone(), &layer.projection);
            let attended = kernels.attention(projected, &layout, self.heads, dropout);
            let update = kernels.linear(attended, &layer.mix);
            hidden = kernels.add_norm(update, hidden, &layer.attention_norm, dropout);
            let update = kernels.feed_forward(hidden.clone(), &layer.expand, &layer.contract);
            hidden = kernels.add_norm(update, hidden, &layer.output_norm, dropout);
        }
        hidden
    }
}

impl<M> Layer<M> {
    fn load(
        config: &EncoderConfig,
        weights: &mut impl Weights<Matrix = M>,
        index: usize,
    ) -> Result<Self> {
        let name = |part: &str| format!("layers.{index}.{part}");
        let (width, inner) = (config.width, config.feed_forward);
        Ok(Self {
            projection: Linear::load(weights, &name("projection"), width, 3 * width)?,
            mix: Linear::load(weights, &name("mix"), width, width)?,
            attention_norm: Norm::load(weights, &name("attention_norm"), config)?,
            expand: Linear::load(weights, &name("expand"), width, inner)?,
            contract: Linear::load(weights, &name("contract"), inner, width)?,
            output_norm: Norm::load(weights, &name("output_norm"), config)?,
        })
    }
}
