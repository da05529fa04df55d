//! The f32 matrix product: both factors are copied into panels that a tile reads straight through.

use std::ops::Range;

use wide::f32x4;

use super::bf16;
use super::simd::{Line, MOST_ROWS, Simd, Tile, vectorized, with_simd};
#[cfg(target_arch = "x86_64")]
use super::{bf16::PairDot, simd::amx::Amx, tile_product::Tiles};

/// A matrix, or a block or transpose of one, inside a slice.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) values: &'a [f32],
    pub(super) shape: [usize; 2],
    pub(super) strides: [usize; 2],
}

impl<'a> View<'a> {
    /// Rows of `columns` numbers, one after another.
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, shape: [values.len() / columns, columns], strides: [columns, 1] }
    }

    /// Rows and columns.
    pub fn shape(self) -> [usize; 2] {
        self.shape
    }

    /// With rows and columns swapped.
    pub fn transposed(self) -> Self {
        let ([rows, columns], [down, across]) = (self.shape, self.strides);
        Self { values: self.values, shape: [columns, rows], strides: [across, down] }
    }

    /// Some of the rows.
    pub fn rows(self, rows: Range<usize>) -> Self {
        Self {
            values: &self.values[rows.start * self.strides[0]..],
            shape: [rows.len(), self.shape[1]],
            ..self
        }
    }

    /// Some of the columns.
    pub fn columns(self, columns: Range<usize>) -> Self {
        self.transposed().rows(columns).transposed()
    }
}

/// One factor of a product, packed. The buffer is kept for the next.
#[derive(Default)]
pub struct Panels {
    lines: Vec<Line>,
    depth: usize,
    breadth: usize,
    /// The numbers of `lines` that are in use.
    length: usize,
    #[cfg(target_arch = "x86_64")]
    tiles: Tiles,
    /// Set if the factor is in `tiles`, and not in `lines`.
    #[cfg(target_arch = "x86_64")]
    tiled: Option<PairDot>,
}

impl Panels {
    /// Packs the left factor, `[rows, depth]`.
    pub fn pack_left(&mut self, factor: View) -> &Self {
        with_simd!(pack_left(self, factor));
        self
    }

    /// Packs the right factor, `[depth, columns]`.
    pub fn pack_right(&mut self, factor: View) -> &Self {
        with_simd!(pack_right(self, factor));
        self
    }

    /// How many columns of a right factor in bfloat16 suit the cache, if the processor multiplies it as it is.
    pub fn bf16_columns() -> Option<usize> {
        // AMX would wait for memory with fewer, and its processors have larger caches.
        #[cfg(target_arch = "x86_64")]
        return PairDot::detect().map(|_| if Amx::detect().is_some() { 256 } else { 192 });
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    /// [`Self::pack_left`], rounded to bfloat16. The right factor must be rounded too.
    pub fn pack_left_bf16(&mut self, factor: View) {
        #[cfg(target_arch = "x86_64")]
        if let Some(dot) = PairDot::detect() {
            return self.tiles.pack_left(*self.tiled.insert(dot), factor);
        }
        self.pack_left(factor);
        self.round();
    }

    /// [`Self::pack_right`], rounded to bfloat16.
    pub fn pack_right_bf16(&mut self, factor: View) {
        #[cfg(target_arch = "x86_64")]
        if let Some(dot) = PairDot::detect() {
            return self.tiles.pack_right(*self.tiled.insert(dot), factor);
        }
        self.pack_right(factor);
        self.round();
    }

    /// Writes `self` times `right` to the rows of `out`, or adds it to them.
    pub fn multiply<'a>(&self, right: &Self, out: impl Iterator<Item = &'a mut [f32]>, add: bool) {
        #[cfg(target_arch = "x86_64")]
        match (self.tiled, right.tiled) {
            (Some(dot), Some(_)) => return self.tiles.multiply(dot, &right.tiles, out, add),
            (left, right) => assert!(left.or(right).is_none(), "only one factor is in bf16"),
        }
        assert_eq!(self.depth, right.depth);
        with_simd!(multiply(self, right, out, add));
    }

    fn round(&mut self) {
        let packed = &mut bytemuck::cast_slice_mut::<_, f32>(&mut self.lines)[..self.length];
        vectorized(
            #[inline(always)]
            || packed.iter_mut().for_each(|value| *value = bf16::round(*value)),
        );
    }

    /// Cuts `[depth, breadth]` into panels of `[depth, width]`. What pads the last is never stored.
    #[inline(always)]
    pub(super) fn pack(&mut self, factor: View, width: usize) {
        let ([depth, breadth], [down, across]) = (factor.shape, factor.strides);
        let length = depth * breadth.next_multiple_of(width);
        (self.depth, self.breadth, self.length) = (depth, breadth, length);
        #[cfg(target_arch = "x86_64")]
        self.tiled.take();
        if self.lines.len() * 16 < length {
            self.lines.resize(length.div_ceil(16), Line::default());
        }
        let packed = &mut bytemuck::cast_slice_mut::<_, f32>(&mut self.lines)[..length];
        let (whole, last) = packed.split_at_mut(breadth / width * width * depth);

        if across == 1 {
            // A few rows at a time, so that both reading and writing stay within whole cache lines.
            for first in (0..depth).step_by(8) {
                for (index, panel) in whole.chunks_exact_mut(depth * width).enumerate() {
                    for (step, to) in
                        (first..first + 8).zip(panel[first * width..].chunks_exact_mut(width))
                    {
                        to.copy_from_slice(&factor.values[step * down + index * width..][..width]);
                    }
                }
            }
        } else {
            for (index, panel) in whole.chunks_exact_mut(depth * width).enumerate() {
                interleave(&factor.values[index * width * across..], across, panel, width);
            }
        }
        for (step, to) in last.chunks_exact_mut(width).enumerate() {
            to.fill(0.0);
            for (column, to) in (breadth / width * width..breadth).zip(to) {
                *to = factor.values[step * down + column * across];
            }
        }
    }

    #[inline(always)]
    pub(super) fn panels(&self, width: usize) -> impl Iterator<Item = &[f32]> {
        bytemuck::cast_slice(&self.lines)
            .chunks_exact(self.depth * width)
            .take(self.breadth.div_ceil(width))
    }
}

/// Fills a panel from `width` runs of `source` that start `stride` apart.
#[inline(always)]
fn interleave(source: &[f32], stride: usize, panel: &mut [f32], width: usize) {
    const BLOCK: usize = 16;
    let done = panel.len() / width / BLOCK * BLOCK;
    let (blocks, rest) = panel.split_at_mut(done * width);
    for (index, block) in blocks.chunks_exact_mut(BLOCK * width).enumerate() {
        let from = |run: usize| &source[run * stride + index * BLOCK..][..BLOCK];
        for run in (0..width / 4 * 4).step_by(4) {
            let runs = [from(run), from(run + 1), from(run + 2), from(run + 3)];
            for step in (0..BLOCK).step_by(4) {
                let square = runs.map(|run| f32x4::from_array(run[step..].as_chunks().0[0]));
                for (step, four) in (step..).zip(f32x4::transpose(square)) {
                    block[step * width + run..][..4].copy_from_slice(&four.to_array());
                }
            }
        }
        for run in width / 4 * 4..width {
            for (step, &value) in from(run).iter().enumerate() {
                block[step * width + run] = value;
            }
        }
    }
    for (step, to) in rest.chunks_exact_mut(width).enumerate() {
        for (run, to) in to.iter_mut().enumerate() {
            *to = source[run * stride + done + step];
        }
    }
}

#[inline(always)]
fn pack_left<S: Simd>(_: S, panels: &mut Panels, factor: View) {
    panels.pack(factor.transposed(), S::ROWS);
}

#[inline(always)]
fn pack_right<S: Simd>(_: S, panels: &mut Panels, factor: View) {
    panels.pack(factor, S::COLUMNS);
}

#[inline(always)]
fn multiply<'a, S: Simd>(
    simd: S,
    left: &Panels,
    right: &Panels,
    mut out: impl Iterator<Item = &'a mut [f32]>,
    add: bool,
) {
    for left_panel in left.panels(S::ROWS) {
        let mut rows: [Option<&mut [f32]>; MOST_ROWS] = Default::default();
        for row in &mut rows[..S::ROWS] {
            *row = out.next();
        }
        for (index, right_panel) in right.panels(S::COLUMNS).enumerate() {
            let tile = tile(simd, left_panel, right_panel);
            for (row, &(mut sums)) in rows.iter_mut().zip(&tile).take(S::ROWS) {
                let Some(row) = row else { break };
                let to = &mut row[index * S::COLUMNS..right.breadth];
                if add {
                    let (old, one) = (simd.load_row(to), simd.splat(1.0));
                    sums[0] = simd.multiply_add(one, old[0], sums[0]);
                    sums[1] = simd.multiply_add(one, old[1], sums[1]);
                }
                simd.store_row(sums, to);
            }
        }
    }
}

#[inline(always)]
fn tile<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> Tile<S> {
    let mut sums = [[simd.splat(0.0); 2]; MOST_ROWS];
    for (left, right) in left.chunks_exact(S::ROWS).zip(right.chunks_exact(S::COLUMNS)) {
        let halves = [simd.load(right), simd.load(&right[S::LANES..])];
        for row in 0..S::ROWS {
            let factor = simd.splat(left[row]);
            sums[row] = [
                simd.multiply_add(factor, halves[0], sums[row][0]),
                simd.multiply_add(factor, halves[1], sums[row][1]),
            ];
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use std::slice::ChunksMut;

    use super::*;
    use crate::simd::with_every_simd;

    /// The product, written and then added to itself.
    fn doubled(simd: impl Simd, left: View, right: View) -> Vec<f32> {
        let (mut left_panels, mut right_panels) = (Panels::default(), Panels::default());
        pack_left(simd, &mut left_panels, left);
        pack_right(simd, &mut right_panels, right);
        let mut out = vec![f32::NAN; left.shape[0] * right.shape[1]];
        for add in [false, true] {
            multiply(simd, &left_panels, &right_panels, out.chunks_mut(right.shape[1]), add);
        }
        out
    }

    #[test]
    fn every_shape_and_layout_gives_the_plain_product_on_every_instruction_set() {
        // Small whole numbers, so that every order of summing is exact.
        let numbers: Vec<f32> = (0..1600).map(|n| (n * 7 % 11) as f32 - 5.0).collect();
        let square = View::new(&numbers, 40);
        let at = |view: View, row: usize, column: usize| {
            view.values[row * view.strides[0] + column * view.strides[1]]
        };
        for [rows, depth, columns] in
            [[1, 1, 1], [12, 16, 32], [13, 35, 33], [5, 7, 9], [38, 17, 8]]
        {
            for [left, right] in [[square, square.transposed()], [square.transposed(), square]] {
                let left = left.rows(1..1 + rows).columns(2..2 + depth);
                let right = right.rows(0..depth).columns(3..3 + columns);
                let entry = |cell: usize| -> f32 {
                    (0..depth)
                        .map(|k| 2.0 * at(left, cell / columns, k) * at(right, k, cell % columns))
                        .sum()
                };
                let expected: Vec<_> = (0..rows * columns).map(entry).collect();
                for found in with_every_simd!(doubled(left, right)) {
                    assert_eq!(found, expected);
                }
            }
        }
    }

    #[test]
    fn bf16_gives_the_product_of_the_rounded_factors_on_every_instruction_set() {
        // Past 256 a whole number loses its last bit, and the sums stay exact.
        let numbers: Vec<f32> = (0..1600).map(|n| (n * 37 % 601) as f32 - 300.0).collect();
        let rounded: Vec<f32> = numbers.iter().copied().map(bf16::round).collect();
        assert_ne!(numbers, rounded);
        for [rows, depth, columns] in [[1, 1, 1], [12, 16, 32], [13, 35, 33], [38, 2, 8]] {
            for flipped in [false, true] {
                let factors = |values| {
                    let square = View::new(values, 40);
                    let square = if flipped { square.transposed() } else { square };
                    let right = square.transposed().rows(0..depth).columns(3..3 + columns);
                    (square.rows(1..1 + rows).columns(2..2 + depth), right)
                };
                let (left, right) = factors(&rounded);
                let expected = with_simd!(doubled(left, right));
                let (mut lefts, mut rights) = (Panels::default(), Panels::default());
                let (left, right) = factors(&numbers);
                let mut found = vec![f32::NAN; rows * columns];
                let mut expect = |multiply: &dyn Fn(ChunksMut<f32>, bool)| {
                    found.fill(f32::NAN);
                    for add in [false, true] {
                        multiply(found.chunks_mut(columns), add);
                    }
                    assert_eq!(found, expected);
                };
                lefts.pack_left_bf16(left);
                rights.pack_right_bf16(right);
                expect(&|out, add| lefts.multiply(&rights, out, add));
                // That may have been on AMX.
                #[cfg(target_arch = "x86_64")]
                if let Some(dot) = lefts.tiled {
                    expect(&|out, add| lefts.tiles.on_vectors(dot, &rights.tiles, out, add));
                }
                lefts.pack_left(left);
                rights.pack_right(right);
                [&mut lefts, &mut rights].into_iter().for_each(Panels::round);
                expect(&|out, add| lefts.multiply(&rights, out, add));
            }
        }
    }
}
