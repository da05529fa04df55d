//! The arithmetic of training, behind one interface for every device.

mod backend;
mod composed;
mod fused;
mod rounded;

use burn_core::tensor::{Device, Tensor};
use eyelevel_core::network::{AdaptedMatrix, Batch, Dropout, Logits, Network};
use eyelevel_core::{Scorer, Tokenizer};

pub use backend::Backend;

use crate::training::recipe::Precision;

/// How one pass in training differs from inference.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub dropout: Dropout,
    /// Decides what dropout drops.
    pub seed: u64,
    pub precision: Precision,
    /// Whether linear layers see their inputs rounded, as in inference on the CPU.
    pub rounded: bool,
    /// The counts of layers after which verdicts are wanted too.
    pub stops: &'a [usize],
}

/// One parameter's AdamW update, with the step's bias corrections and clipping folded in:
///
/// ```text
/// mean   = betas[0] * mean   + gains[0] * gradient
/// square = betas[1] * square + gains[1] * gradient²
/// value  = kept * value - rate * mean / (√square + epsilon)
/// ```
#[derive(Clone, Copy)]
pub struct AdamStep {
    pub betas: [f32; 2],
    pub gains: [f32; 2],
    pub kept: f32,
    pub rate: f32,
    pub epsilon: f32,
}

pub trait Engine {
    /// Where the parameters live.
    fn device(&self) -> Device;

    /// A pass that can be differentiated.
    fn forward(&self, network: &Network<AdaptedMatrix>, batch: &Batch, pass: Pass) -> Logits;

    #[cfg(test)]
    fn hidden_states(
        &self,
        encoder: &eyelevel_core::network::Encoder<Tensor<2>>,
        batch: &Batch,
    ) -> Tensor<2>;

    /// For inference, in at least that precision.
    fn scorer(
        &self,
        tokenizer: Tokenizer,
        network: Network<Tensor<2>>,
        precision: Precision,
    ) -> Scorer;

    /// The sum of the squares of all their numbers.
    fn squared_norm(&self, tensors: Vec<Tensor<1>>) -> f64;

    /// Updates a parameter's `[value, mean, square]`.
    fn adam(&self, step: AdamStep, state: [Tensor<1>; 3], gradient: Tensor<1>) -> [Tensor<1>; 3];
}
