//! The network's arithmetic for int8 inference on the CPU.

use std::ops::Range;

use burn_tensor::{Device, Tensor, TensorData};
use eyelevel_kernels::{PackedMatrix, attend, gelu, layer_norm, mean_rows, vectorized};

use super::{Attention, Batch, Kernels, Linear, Norm};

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

impl Kernels for Int8Kernels {
    type Matrix = PackedMatrix;
    type Layout = Vec<Range<usize>>;

    fn layout(&self, batch: &Batch) -> Self::Layout {
        batch.sequences().to_vec()
    }

    fn linear(&self, input: Tensor<2>, layer: &Linear<PackedMatrix>) -> Tensor<2> {
        let bias = values(layer.bias.clone());
        let mut output = vec![0.0; input.dims()[0] * bias.len()];
        layer.weight.apply(&values(input), &bias, &mut output);
        self.tensor(output, bias.len())
    }

    fn feed_forward(
        &self,
        input: Tensor<2>,
        expand: &Linear<PackedMatrix>,
        contract: &Linear<PackedMatrix>,
    ) -> Tensor<2> {
        let [input, inner_bias, bias] =
            [values(input), values(expand.bias.clone()), values(contract.bias.clone())];
        let (width, inner_width) = (bias.len(), inner_bias.len());
        let (mut output, mut inner) = (vec![0.0; input.len()], Vec::new());
        // A few rows at a time, so that the wide middle stays in cache.
        let piece = expand.weight.rows_at_once() * width;
        for (input, output) in input.chunks(piece).zip(output.chunks_mut(piece)) {
            inner.resize(input.len() / width * inner_width, 0.0);
            expand.weight.apply(input, &inner_bias, &mut inner);
            vectorized(
                #[inline(always)]
                || gelu(&mut inner),
            );
            contract.weight.apply(&inner, &bias, output);
        }
        self.tensor(output, width)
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
        let mut output = vec![0.0; projected.len() / 3];
        for (index, rows) in sequences.iter().enumerate() {
            let bias =
                bias.as_ref().and_then(|all| all.chunks(all.len() / sequences.len()).nth(index));
            let projected = &projected[3 * width * rows.start..3 * width * rows.end];
            attend(
                projected,
                rows.len(),
                count,
                scale,
                bias,
                &mut output[width * rows.start..width * rows.end],
            );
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
