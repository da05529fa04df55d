//! The network's arithmetic for int8 inference on the CPU.

use std::ops::Range;

use burn_tensor::{Device, Tensor, TensorData};

use super::{Heads, PackedMatrix, Scratch, View, gelu, layer_norm, mean_rows, vectorized};
use crate::network::{Attention, Batch, Kernels, Linear, Norm};

/// For bundles only: nothing here has a gradient, and dropout is ignored.
#[derive(Clone)]
pub struct Int8Kernels {
    pub device: Device,
}

impl Int8Kernels {
    fn tensor(&self, values: Vec<f32>, columns: usize) -> Tensor<2> {
        let rows = values.len() / columns;
        Tensor::from_data(TensorData::new(values, [rows, columns]), &self.device)
    }
}

/// On flex, a tensor that is not shared gives up its buffer without a copy.
fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("the network computes in f32")
}

fn apply(layer: &Linear<PackedMatrix>, input: &[f32]) -> Vec<f32> {
    layer.weight.linear(input, &values(layer.bias.clone()))
}

impl Kernels for Int8Kernels {
    type Matrix = PackedMatrix;
    type Layout = Vec<Range<usize>>;

    fn layout(&self, batch: &Batch) -> Self::Layout {
        batch.sequences().to_vec()
    }

    fn linear(&self, input: Tensor<2>, layer: &Linear<PackedMatrix>) -> Tensor<2> {
        self.tensor(apply(layer, &values(input)), layer.bias.dims()[0])
    }

    fn feed_forward(
        &self,
        input: Tensor<2>,
        expand: &Linear<PackedMatrix>,
        contract: &Linear<PackedMatrix>,
    ) -> Tensor<2> {
        let mut inner = apply(expand, &values(input));
        vectorized(
            #[inline(always)]
            || {
                for value in &mut inner {
                    *value = gelu(*value);
                }
            },
        );
        self.tensor(apply(contract, &inner), contract.bias.dims()[0])
    }

    fn add_norm(
        &self,
        update: Tensor<2>,
        residual: Tensor<2>,
        norm: &Norm,
        _dropout: f64,
    ) -> Tensor<2> {
        let (mut sum, residual) = (values(update), values(residual));
        let (gain, bias) = (values(norm.gain.clone()), values(norm.bias.clone()));
        vectorized(
            #[inline(always)]
            || {
                for (row, residual) in sum.chunks_mut(gain.len()).zip(residual.chunks(gain.len())) {
                    row.iter_mut().zip(residual).for_each(|(value, residual)| *value += residual);
                    layer_norm(row, &gain, &bias, norm.epsilon as f32);
                }
            },
        );
        self.tensor(sum, gain.len())
    }

    fn attention(
        &self,
        projected: Tensor<2>,
        sequences: &Self::Layout,
        Attention { heads: count, scale, bias, .. }: Attention,
    ) -> Tensor<2> {
        let width = projected.dims()[1] / 3;
        let (projected, bias) = (values(projected), bias.map(values));
        let heads = Heads {
            projected: View::new(&projected, 3 * width),
            sequences,
            count,
            scale,
            bias: bias.as_deref(),
        };
        let mut output = vec![0.0; projected.len() / 3];
        let (mut scratch, mut shares) = (Scratch::default(), Vec::new());
        for (sequence, rows) in sequences.iter().enumerate() {
            for index in 0..count {
                let head = heads.head(sequence, index);
                head.shares(&mut scratch, &mut shares);
                head.mix(&mut scratch, &shares, &mut output[rows.start * width..rows.end * width]);
            }
        }
        self.tensor(output, width)
    }

    fn dropout(&self, input: Tensor<2>, _dropout: f64) -> Tensor<2> {
        input
    }

    fn mean_rows(&self, input: Tensor<2>, ranges: &[Range<usize>]) -> Tensor<2> {
        let width = input.dims()[1];
        self.tensor(mean_rows(&values(input), width, ranges), width)
    }
}
