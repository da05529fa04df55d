//! A linear layer in bytes: int8 weights times inputs rounded to 7 bits.
//!
//! Every instruction set gets the same bytes and sums them exactly, so all give the same result to the last bit.

mod layout;
#[cfg(target_arch = "x86_64")]
mod planes;
mod rounding;
#[cfg(test)]
mod tests;

use layout::Layout;
pub use layout::{DEPTH, GROUPS, SPAN};
#[cfg(target_arch = "x86_64")]
pub use planes::PlaneMatrix;
use rounding::{PerGroup, Rounded, Strips, longest_inputs};

use super::packed::Product;
use super::simd::{ByteDot, Ints, Line, Simd};
use crate::Int8Matrix;

/// Rows that stay in cache, rounded, while each panel of weights passes over them.
pub const ROWS_AT_ONCE: usize = 48;
const MOST_ROWS: usize = 6;
/// Longer rows would leave too few multipliers to choose from.
const MOST_INPUTS: usize = 8192;
/// Whole tiles on every instruction set, so that all round the same layers.
const OUTPUTS_AT_ONCE: usize = 32;

/// Whether the matrix is whole spans and tiles, as an encoder's are.
fn fits(matrix: &Int8Matrix) -> bool {
    let (inputs, outputs) = (matrix.columns(), matrix.rows());
    inputs % SPAN == 0 && inputs <= MOST_INPUTS && outputs % OUTPUTS_AT_ONCE == 0
}

/// [`longest_inputs`] for each span.
#[inline(always)]
fn longest_inputs_of(matrix: &Int8Matrix) -> Vec<PerGroup> {
    let mut longest = vec![[0; GROUPS]; matrix.columns() / SPAN];
    for row in matrix.values.chunks_exact(matrix.columns()) {
        for (span, longest) in row.as_chunks::<SPAN>().0.iter().zip(&mut longest) {
            let mut squares = [0_i32; GROUPS];
            for weights in span.as_chunks::<GROUPS>().0 {
                for group in 0..GROUPS {
                    squares[group] += i32::from(weights[group]).pow(2);
                }
            }
            longest.iter_mut().zip(squares).for_each(|(most, own)| *most = own.max(*most));
        }
    }
    longest.into_iter().map(|span| span.map(longest_inputs)).collect()
}

/// Weights `[outputs, inputs]`, packed for one instruction set.
pub struct ByteMatrix<D> {
    dot: D,
    /// `[panels, spans, blocks, 1 + steps, a tile's columns]` words. A block's first words are what its sums start
    /// from, which undoes the inputs' offset from zero.
    panels: Vec<Line>,
    scales: Vec<f32>,
    longest_inputs: Vec<PerGroup>,
}

impl<D: ByteDot> ByteMatrix<D> {
    const COLUMNS: usize = D::Simd::COLUMNS;
    const BLOCK_WORDS: usize = (1 + D::STEPS) * Self::COLUMNS;
    const SPAN_WORDS: usize = D::BLOCKS * Self::BLOCK_WORDS;

    pub fn new(dot: D, matrix: &Int8Matrix) -> Option<Self> {
        fits(matrix).then(|| {
            dot.run(
                #[inline(always)]
                || Self::pack(dot, matrix),
            )
        })
    }

    #[inline(always)]
    fn pack(dot: D, matrix: &Int8Matrix) -> Self {
        let spans = matrix.columns() / SPAN;
        let panel_words = spans * Self::SPAN_WORDS;
        let mut panels =
            vec![Line::default(); (matrix.rows() / Self::COLUMNS * panel_words).div_ceil(16)];
        let words: &mut [i32] = bytemuck::cast_slice_mut(&mut panels);
        for (output, row) in matrix.values.chunks_exact(matrix.columns()).enumerate() {
            let panel = &mut words[output / Self::COLUMNS * panel_words..][..panel_words];
            let packed = panel.chunks_exact_mut(Self::SPAN_WORDS);
            for (span, to) in row.as_chunks::<SPAN>().0.iter().zip(packed) {
                let mut sums = [0_i32; GROUPS];
                for weights in span.as_chunks::<GROUPS>().0 {
                    for group in 0..GROUPS {
                        sums[group] += i32::from(weights[group]);
                    }
                }
                let starts = sums.map(|sum| -sum * i32::from(D::ZERO));
                let column = output % Self::COLUMNS;
                for (block, to) in to.chunks_exact_mut(Self::BLOCK_WORDS).enumerate() {
                    to[column] = D::word(&starts, block);
                    for step in 0..D::STEPS {
                        let byte = |byte| span[D::input(step, block, byte)] as u8;
                        to[(1 + step) * Self::COLUMNS + column] =
                            i32::from_le_bytes([byte(0), byte(1), byte(2), byte(3)]);
                    }
                }
            }
        }
        let longest_inputs = longest_inputs_of(matrix);
        Self { dot, panels, scales: matrix.scales.clone(), longest_inputs }
    }

    #[inline(always)]
    fn multiply(&self, strips: &Strips, bias: &[f32], output: &mut [f32]) {
        let (simd, spans, outputs) = (self.dot.simd(), self.longest_inputs.len(), bias.len());
        let panels =
            bytemuck::cast_slice::<_, i32>(&self.panels).chunks_exact(spans * Self::SPAN_WORDS);
        for (start, panel) in (0..outputs).step_by(Self::COLUMNS).zip(panels) {
            let rows = output.chunks_mut(D::ROWS * outputs).zip(strips.steps.chunks(D::ROWS));
            for (strip, (output, steps)) in strips.spans.chunks_exact(spans * D::ROWS).zip(rows) {
                let zeros = [simd.splat_int(0); 2];
                let (mut few, mut many);
                let totals = if D::HOLDS_WEIGHTS {
                    many = [zeros; ROWS_AT_ONCE];
                    self.tall_tile(strip, panel, &mut many[..steps.len()]);
                    &many[..]
                } else {
                    few = [zeros; MOST_ROWS];
                    // Kept in memory, which leaves the registers to the sums.
                    self.tile(strip, panel, std::hint::black_box(&mut few));
                    &few[..]
                };
                let (scales, bias) = (
                    simd.load_row(&self.scales[start..][..Self::COLUMNS]),
                    simd.load_row(&bias[start..][..Self::COLUMNS]),
                );
                for (row, (totals, &step)) in totals.iter().zip(steps).enumerate() {
                    let to = &mut output[row * outputs + start..][..Self::COLUMNS];
                    for half in 0..2 {
                        let scale = simd.multiply(simd.splat(step), scales[half]);
                        let values =
                            simd.multiply_then_add(simd.to_floats(totals[half]), scale, bias[half]);
                        simd.store(values, &mut to[half * D::Simd::LANES..]);
                    }
                }
            }
        }
    }

    /// Line `at` of a block.
    #[inline(always)]
    fn load(&self, block: &[i32], at: usize) -> [Ints<D>; 2] {
        let (simd, pairs) = (self.dot.simd(), bytemuck::cast_slice(&block[at * Self::COLUMNS..]));
        [simd.load_pairs(pairs), simd.load_pairs(&pairs[Self::COLUMNS..])]
    }

    /// [`Self::tile`] with the loops the other way round.
    #[inline(always)]
    fn tall_tile(&self, strip: &[Rounded], panel: &[i32], totals: &mut [[Ints<D>; 2]]) {
        let (dot, simd) = (self.dot, self.dot.simd());
        for (rows, span) in strip.chunks_exact(D::ROWS).zip(panel.chunks_exact(Self::SPAN_WORDS)) {
            for (block, words) in (0..D::BLOCKS).zip(span.chunks_exact(Self::BLOCK_WORDS)) {
                let [start, weights @ ..]: [_; 1 + DEPTH / 4] =
                    std::array::from_fn(|at| self.load(words, at));
                for (row, totals) in rows.iter().zip(totals.iter_mut()) {
                    let mut sums = start;
                    for (step, weights) in weights.iter().enumerate() {
                        let inputs = simd.splat_int(row.words[step * D::BLOCKS + block]);
                        for half in 0..2 {
                            sums[half] = dot.multiply_bytes(inputs, weights[half], sums[half]);
                        }
                    }
                    let multipliers = simd.splat_int(row.multipliers[block]);
                    for half in 0..2 {
                        totals[half] = dot.scale_add(sums[half], multipliers, totals[half]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn tile(&self, strip: &[Rounded], panel: &[i32], totals: &mut [[Ints<D>; 2]; MOST_ROWS]) {
        let (dot, simd) = (self.dot, self.dot.simd());
        for (rows, span) in strip.chunks_exact(D::ROWS).zip(panel.chunks_exact(Self::SPAN_WORDS)) {
            for (block, words) in (0..D::BLOCKS).zip(span.chunks_exact(Self::BLOCK_WORDS)) {
                let mut sums = [self.load(words, 0); MOST_ROWS];
                for step in 0..D::STEPS {
                    let weights = self.load(words, 1 + step);
                    for row in 0..D::ROWS {
                        let inputs = simd.splat_int(rows[row].words[step * D::BLOCKS + block]);
                        for half in 0..2 {
                            sums[row][half] =
                                dot.multiply_bytes(inputs, weights[half], sums[row][half]);
                        }
                    }
                }
                for row in 0..D::ROWS {
                    let multipliers = simd.splat_int(rows[row].multipliers[block]);
                    for half in 0..2 {
                        totals[row][half] =
                            dot.scale_add(sums[row][half], multipliers, totals[row][half]);
                    }
                }
            }
        }
    }
}

impl<D: ByteDot> Product for ByteMatrix<D> {
    fn apply(&self, input: &[f32], bias: &[f32], output: &mut [f32]) {
        let (inputs, outputs) = (self.longest_inputs.len() * SPAN, bias.len());
        let mut strips = Strips::default();
        for (input, output) in
            input.chunks(ROWS_AT_ONCE * inputs).zip(output.chunks_mut(ROWS_AT_ONCE * outputs))
        {
            self.dot.run(
                #[inline(always)]
                || strips.fill::<D>(input, &self.longest_inputs),
            );
            self.dot.run(
                #[inline(always)]
                || self.multiply(&strips, bias, output),
            );
        }
    }
}
