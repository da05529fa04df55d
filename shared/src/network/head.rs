//! The encoder with the head that gives the three outputs.

use burn::tensor::Tensor;

use super::{Array, Arrays, Batch, Encoder, Kernels, Linear, Weights};
use crate::{Architecture, Category, Pooling, Result};

/// PCL, and then each category.
pub const PARAGRAPH_OUTPUTS: usize = 1 + Category::COUNT;

/// The outputs of one pass, before the sigmoid.
#[non_exhaustive]
pub struct Logits {
    /// `[sequences, 8]`: PCL, and then each category.
    pub paragraphs: Tensor<2>,
    /// `[tokens, 7]`.
    pub tokens: Tensor<2>,
}

/// The whole network.
pub struct Network<M> {
    encoder: Encoder<M>,
    pooling: Pooling,
    paragraph: Linear<M>,
    token: Linear<M>,
}

impl<M> Network<M> {
    /// Builds the network from the encoder's tensors and those named `head.*`.
    pub fn load(
        architecture: &Architecture,
        weights: &mut impl Weights<Matrix = M>,
    ) -> Result<Self> {
        let width = architecture.encoder.width;
        Ok(Self {
            encoder: Encoder::load(&architecture.encoder, weights)?,
            pooling: architecture.pooling,
            paragraph: Linear::load(weights, "head.paragraph", width, PARAGRAPH_OUTPUTS)?,
            token: Linear::load(weights, "head.token", width, Category::COUNT)?,
        })
    }

    /// Runs the batch. `dropout` is 0 outside training.
    pub fn forward(
        &self,
        batch: &Batch,
        kernels: &impl Kernels<Matrix = M>,
        dropout: f64,
    ) -> Logits {
        let hidden = self.encoder.forward(batch, kernels, dropout);
        let pooled_rows: Vec<_> = batch
            .sequences()
            .iter()
            .map(|rows| match self.pooling {
                Pooling::Mean => rows.clone(),
                Pooling::First => rows.start..rows.start + 1,
            })
            .collect();
        let pooled = kernels.mean_rows(hidden.clone(), &pooled_rows);
        Logits {
            paragraphs: kernels.linear(kernels.dropout(pooled, dropout), &self.paragraph),
            tokens: kernels.linear(kernels.dropout(hidden, dropout), &self.token),
        }
    }
}

/// The tensors of an untrained head. `uniform` draws from -1 to 1.
pub fn fresh_head(architecture: &Architecture, mut uniform: impl FnMut() -> f32) -> Arrays {
    let width = architecture.encoder.width;
    let bound = (width as f32).sqrt().recip();
    let mut arrays = Arrays::default();
    // Positives are rare, and starting near their share spares the encoder the job of learning it.
    for (name, outputs, bias) in
        [("head.paragraph", PARAGRAPH_OUTPUTS, -2.0), ("head.token", Category::COUNT, -4.0)]
    {
        let values = (0..outputs * width).map(|_| uniform() * bound).collect();
        arrays.0.insert(format!("{name}.weight"), Array { shape: vec![outputs, width], values });
        arrays.0.insert(
            format!("{name}.bias"),
            Array { shape: vec![outputs], values: vec![bias; outputs] },
        );
    }
    arrays
}
