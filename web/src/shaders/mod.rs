//! The network's arithmetic on WebGPU, one shader to an operation.
//!
//! Burn's own operations take several dispatches for each, need the weights in f32, and compile anew for each shape.

mod launch;

use std::ops::Range;

use burn_cubecl::cubecl::server::Handle;
use burn_tensor::{Device, Tensor};
use eyelevel_core::bundle::{FileEntry, Manifest};
use eyelevel_core::network::{Attention, Batch, Int8Matrix, Kernels, Linear, Norm};
use eyelevel_core::{Batching, Checker};
use launch::{Shader, buffer, upload};

use crate::worker::Failure;

/// The rows and columns that a workgroup of linear.wgsl makes.
const TILE: [usize; 2] = [32, 64];
/// The tokens that a workgroup of attention.wgsl makes.
const QUERIES: usize = 32;

/// Loads a bundle onto the GPU, where it stays in int8, and tests the GPU on its probes.
pub async fn checker(
    manifest: Manifest,
    read: impl FnMut(&FileEntry) -> Result<Vec<u8>, Failure>,
    device: &Device,
) -> Result<Checker, Failure> {
    let (kernels, batching) = (Shaders(device.clone()), Batching::Packed { tokens: 2048 });
    let checker = Checker::with_kernels(manifest, read, device, &kernels, Matrix::new, batching)?;
    checker.run_probes().await?;
    Ok(checker)
}

/// As linear.wgsl reads it.
struct Matrix {
    weights: Handle,
    scales: Handle,
}

impl Matrix {
    fn new(matrix: Int8Matrix, device: &Device) -> Self {
        let shape = [matrix.columns() as u32, matrix.rows() as u32];
        let fours = matrix.values.chunks(matrix.columns()).flat_map(|row| row.chunks(4));
        let word = |four: &[i8]| four.iter().rfold(0, |word, &it| word << 8 | u32::from(it as u8));
        let scales = shape.into_iter().chain(matrix.scales.into_iter().map(f32::to_bits));
        Self { weights: upload(fours.map(word), device), scales: upload(scales, device) }
    }
}

/// For bundles only: nothing here has a gradient, and dropout is ignored.
#[derive(Clone)]
struct Shaders(Device);

impl Shaders {
    fn product(&self, input: Tensor<2>, layer: &Linear<Matrix>, then_gelu: bool) -> Tensor<2> {
        let shape = [input.dims()[0], layer.bias.dims()[0]];
        let Matrix { weights, scales } = &layer.weight;
        let inputs = [buffer(input), weights.clone(), scales.clone(), buffer(layer.bias.clone())];
        let constants = format!("const THEN_GELU = {then_gelu};");
        let tiles = [shape[1].div_ceil(TILE[1]), shape[0].div_ceil(TILE[0])];
        Shader { code: include_str!("linear.wgsl"), constants }.run(&self.0, inputs, shape, tiles)
    }
}

impl Kernels for Shaders {
    type Matrix = Matrix;
    type Layout = Handle;

    fn layout(&self, batch: &Batch) -> Handle {
        let mut sequences = vec![[0; 4]; batch.ids().len().next_multiple_of(QUERIES)];
        for (index, rows) in batch.sequences().iter().enumerate() {
            sequences[rows.clone()].fill([rows.start, rows.end, index, batch.longest()]);
        }
        upload(sequences.as_flattened().iter().map(|&it| it as u32), &self.0)
    }

    fn linear(&self, input: Tensor<2>, layer: &Linear<Matrix>) -> Tensor<2> {
        self.product(input, layer, false)
    }

    fn feed_forward(
        &self,
        input: Tensor<2>,
        expand: &Linear<Matrix>,
        contract: &Linear<Matrix>,
    ) -> Tensor<2> {
        self.linear(self.product(input, expand, true), contract)
    }

    fn add_norm(&self, update: Tensor<2>, residual: Tensor<2>, norm: &Norm, _: f64) -> Tensor<2> {
        let shape @ [rows, width] = update.dims();
        let [gain, bias] = [&norm.gain, &norm.bias].map(|it| buffer(it.clone()));
        let inputs = [buffer(update), buffer(residual), gain, bias];
        let constants = format!("const WIDTH = {width}u; const EPSILON = {:e};", norm.epsilon);
        Shader { code: include_str!("norm.wgsl"), constants }.run(&self.0, inputs, shape, [rows, 1])
    }

    fn attention(&self, projected: Tensor<2>, layout: &Handle, settings: Attention) -> Tensor<2> {
        let Attention { heads, scale, bias, .. } = settings;
        let shape @ [rows, width] = [projected.dims()[0], projected.dims()[1] / 3];
        let (depth, has_bias) = (width / heads, bias.is_some());
        let constants = format!(
            "const HEADS = {heads}u; const DEPTH = {depth}u; const SCALE = {scale:e}; const HAS_BIAS = {has_bias};"
        );
        // Something must be bound in the place of a bias.
        let inputs = [buffer(projected), layout.clone(), bias.map_or(layout.clone(), buffer)];
        let shader = Shader { code: include_str!("attention.wgsl"), constants };
        shader.run(&self.0, inputs, shape, [rows.div_ceil(QUERIES), heads])
    }

    fn dropout(&self, input: Tensor<2>, _: f64) -> Tensor<2> {
        input
    }

    fn mean_rows(&self, input: Tensor<2>, ranges: &[Range<usize>]) -> Tensor<2> {
        let shape @ [count, width] = [ranges.len(), input.dims()[1]];
        let ends = ranges.iter().flat_map(|rows| [rows.start as u32, rows.end as u32]);
        let shader = Shader {
            code: include_str!("mean.wgsl"),
            constants: format!("const WIDTH = {width}u;"),
        };
        shader.run(&self.0, [buffer(input), upload(ends, &self.0)], shape, [count, 1])
    }
}
