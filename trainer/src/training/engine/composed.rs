//! Training in Burn's own operations: what runs on a GPU.

use burn_core::tensor::{Device, Tensor};
use eyelevel_core::network::{Adapted, AdaptedMatrix, Batch, Logits, Network, Portable};
use eyelevel_core::{Batching, Scorer, Tokenizer};

use super::rounded::{self, Rounded};
use super::{AdamStep, Engine, Pass};
use crate::training::recipe::Precision;

pub struct Composed(pub Device);

impl Engine for Composed {
    fn device(&self) -> Device {
        self.0.clone()
    }

    fn forward(&self, network: &Network<AdaptedMatrix>, batch: &Batch, pass: Pass) -> Logits {
        self.0.seed(pass.seed);
        let kernels = Portable::new(&self.device().autodiff());
        let kernels = match pass.precision {
            Precision::F32 | Precision::Int16 => kernels,
            Precision::Bf16 => kernels.with_bf16_products(),
        };
        let kernels = Rounded { kernels, round: pass.rounded.then_some(rounded::composed) };
        network.forward_with_stops(batch, &Adapted(kernels), pass.dropout, pass.stops)
    }

    #[cfg(test)]
    fn hidden_states(
        &self,
        encoder: &eyelevel_core::network::Encoder<Tensor<2>>,
        batch: &Batch,
    ) -> Tensor<2> {
        encoder.forward(batch, &Portable::new(&self.0), 0.0)
    }

    fn scorer(&self, tokenizer: Tokenizer, network: Network<Tensor<2>>, _: Precision) -> Scorer {
        Scorer::new(tokenizer, network, Portable::new(&self.0), Batching::Packed { tokens: 4096 })
    }

    fn squared_norm(&self, tensors: Vec<Tensor<1>>) -> f64 {
        let squares = tensors.into_iter().map(|tensor| tensor.square().sum());
        squares.reduce(|a, b| a + b).map_or(0.0, |sum| sum.into_scalar::<f32>().into())
    }

    fn adam(
        &self,
        step: AdamStep,
        [value, mean, square]: [Tensor<1>; 3],
        gradient: Tensor<1>,
    ) -> [Tensor<1>; 3] {
        let mean = mean * step.betas[0] + gradient.clone() * step.gains[0];
        let square = square * step.betas[1] + gradient.square() * step.gains[1];
        let change = mean.clone() / (square.clone().sqrt() + step.epsilon) * step.rate;
        [value * step.kept - change, mean, square]
    }
}
