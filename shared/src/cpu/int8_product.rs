//! A linear layer in integers: int8 weights times inputs rounded to 16 bits.
//!
//! Plain wasm SIMD multiplies 16-bit pairs as fast as anything narrower, and the extra bits keep
//! scores within rounding of the f32 path that WebGPU takes.

use super::elementwise::{ROUNDER, larger, reduce};
use super::simd::{MOST_ROWS, Simd, Tile, with_simd};
use crate::bundle::Int8Matrix;

/// Weights `[outputs, inputs]`, in panels of `[inputs / 2, a tile's columns, 2]`.
pub struct PackedMatrix {
    panels: Vec<i8>,
    /// One for each output, padded to whole panels.
    scales: Vec<f32>,
    inputs: usize,
}

impl PackedMatrix {
    pub fn new(matrix: &Int8Matrix) -> Self {
        with_simd!(pack(matrix))
    }

    /// `[rows, inputs] -> [rows, outputs]`. A row's result does not depend on the other rows.
    pub fn linear(&self, input: &[f32], bias: &[f32]) -> Vec<f32> {
        with_simd!(linear(self, input, bias))
    }
}

#[inline(always)]
fn pack<S: Simd>(_: S, matrix: &Int8Matrix) -> PackedMatrix {
    let (inputs, outputs) = (matrix.columns(), matrix.rows().next_multiple_of(S::COLUMNS));
    let pairs = inputs.div_ceil(2);
    let mut panels = vec![[0; 2]; pairs * outputs];
    for (output, row) in matrix.values.chunks_exact(inputs).enumerate() {
        let panel = &mut panels[output / S::COLUMNS * S::COLUMNS * pairs..][..S::COLUMNS * pairs];
        let (whole, odd) = row.as_chunks::<2>();
        for (step, &pair) in panel.chunks_exact_mut(S::COLUMNS).zip(whole) {
            step[output % S::COLUMNS] = pair;
        }
        if let [last] = *odd {
            panel[whole.len() * S::COLUMNS + output % S::COLUMNS] = [last, 0];
        }
    }
    let mut scales = matrix.scales.clone();
    scales.resize(outputs, 0.0);
    PackedMatrix { panels: panels.into_flattened(), scales, inputs }
}

#[inline(always)]
fn linear<S: Simd>(simd: S, matrix: &PackedMatrix, input: &[f32], bias: &[f32]) -> Vec<f32> {
    let (inputs, outputs, pairs) = (matrix.inputs, bias.len(), matrix.inputs.div_ceil(2));
    let mut output = vec![0.0; input.len() / inputs * outputs];
    let (mut rounded, mut left) = (vec![0_i32; pairs], vec![0_i32; pairs * S::ROWS]);

    for (input, output) in input.chunks(S::ROWS * inputs).zip(output.chunks_mut(S::ROWS * outputs))
    {
        let mut row_scales = [0.0; MOST_ROWS];
        for (index, row) in input.chunks_exact(inputs).enumerate() {
            row_scales[index] = round_row(row, bytemuck::cast_slice_mut(&mut rounded));
            for (step, &pair) in left.chunks_exact_mut(S::ROWS).zip(&rounded) {
                step[index] = pair;
            }
        }
        for (index, panel) in matrix.panels.chunks_exact(2 * pairs * S::COLUMNS).enumerate() {
            let tile = tile(simd, &left, panel);
            let start = index * S::COLUMNS;
            let scales = simd.load_row(&matrix.scales[start..]);
            let bias = simd.load_row(&bias[start..]);
            for (at, sums) in tile.iter().enumerate().take(S::ROWS) {
                let Some(row) = output.get_mut(at * outputs..(at + 1) * outputs) else { break };
                let step = simd.splat(row_scales[at]);
                let low = simd.multiply_add(sums[0], simd.multiply(step, scales[0]), bias[0]);
                let high = simd.multiply_add(sums[1], simd.multiply(step, scales[1]), bias[1]);
                simd.store_row([low, high], &mut row[start..]);
            }
        }
    }
    output
}

/// Rounds a row as finely as a 32-bit sum of its products allows, and returns the size of a step.
#[inline(always)]
fn round_row(row: &[f32], rounded: &mut [i16]) -> f32 {
    let limit = (i32::MAX as usize / 128 / row.len()).min(i16::MAX as usize) as f32;
    let largest = reduce(row, 1e-20, |largest, value| larger(largest, value.abs()), larger);
    let factor = limit / largest;
    for (rounded, value) in rounded.iter_mut().zip(row) {
        *rounded = (value * factor + ROUNDER).to_bits() as i16;
    }
    largest / limit
}

#[inline(always)]
fn tile<S: Simd>(simd: S, left: &[i32], right: &[i8]) -> Tile<S> {
    let mut sums = [[simd.splat_int(0); 2]; MOST_ROWS];
    for (left, right) in left.chunks_exact(S::ROWS).zip(right.chunks_exact(2 * S::COLUMNS)) {
        let halves = [simd.load_pairs(right), simd.load_pairs(&right[S::COLUMNS..])];
        for row in 0..S::ROWS {
            let pair = simd.splat_int(left[row]);
            sums[row] = [
                simd.dot_add(pair, halves[0], sums[row][0]),
                simd.dot_add(pair, halves[1], sums[row][1]),
            ];
        }
    }
    let mut tile = [[simd.splat(0.0); 2]; MOST_ROWS];
    for row in 0..S::ROWS {
        tile[row] = [simd.to_floats(sums[row][0]), simd.to_floats(sums[row][1])];
    }
    tile
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::simd::with_every_simd;

    fn product(simd: impl Simd, matrix: &Int8Matrix, input: &[f32], bias: &[f32]) -> Vec<f32> {
        linear(simd, &pack(simd, matrix), input, bias)
    }

    #[test]
    fn any_shape_is_close_to_the_float_product_on_every_instruction_set() {
        let wave = |count: usize, pace: f32| {
            (0..count).map(|n| (n as f32 * pace).sin()).collect::<Vec<_>>()
        };
        for [rows, inputs, outputs] in [[1, 1, 1], [7, 33, 7], [12, 64, 32], [13, 384, 41]] {
            let matrix = Int8Matrix::quantize(&wave(outputs * inputs, 0.7), inputs);
            let weights = matrix.dequantize_rows(0..outputs);
            let (input, bias) = (wave(rows * inputs, 1.3), wave(outputs, 2.1));
            for found in with_every_simd!(product(&matrix, &input, &bias)) {
                assert_eq!(found.len(), rows * outputs);
                for (cell, found) in found.iter().enumerate() {
                    let (row, output) = (cell / outputs * inputs, cell % outputs);
                    let terms = (0..inputs).map(|k| input[row + k] * weights[output * inputs + k]);
                    let expected = bias[output] + terms.sum::<f32>();
                    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
                }
            }
        }
    }

    #[test]
    fn the_largest_possible_sum_does_not_overflow() {
        for inputs in [384, 512, 513, 4096] {
            let matrix = Int8Matrix { values: vec![-128; inputs], scales: vec![1.0] };
            for found in with_every_simd!(product(&matrix, &vec![-3.0; inputs], &[0.0])) {
                let share = found[0] / (384.0 * inputs as f32);
                assert!((share - 1.0).abs() < 1e-5, "{found:?} for {inputs} inputs");
            }
        }
    }
}
