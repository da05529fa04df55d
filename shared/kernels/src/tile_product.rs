//! The bf16 matrix product on AMX or AVX-512 BF16: both factors are rounded and cut into tiles.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::View;
use super::bf16::PairDot;
use super::simd::amx::{Amx, SIDE, Sums, TilePair, prefetch};
use super::simd::{Avx512, Simd};

/// The rows or columns of a pair of tiles, and the steps of depth in a tile.
const BLOCK: usize = 2 * SIDE;
/// The rows whose sums are in vector registers together.
const BAND: usize = SIDE / 2;

/// One factor of a product, as `[blocks of its breadth, blocks of its depth]` pairs. Zeros pad the edges.
#[derive(Default)]
pub struct Tiles {
    pairs: Vec<TilePair>,
    breadth: usize,
    depth: usize,
}

impl Tiles {
    /// Packs `[rows, depth]`.
    pub fn pack_left(&mut self, _: PairDot, factor: View) {
        // SAFETY: only a processor with these instructions has a `PairDot`.
        unsafe { self.pack::<false>(factor) }
    }

    /// Packs `[depth, columns]`.
    pub fn pack_right(&mut self, _: PairDot, factor: View) {
        // SAFETY: only a processor with these instructions has a `PairDot`.
        unsafe { self.pack::<true>(factor.transposed()) }
    }

    /// Writes `self` times `right` to the rows of `out`, or adds it to them.
    pub fn multiply<'a>(
        &self,
        dot: PairDot,
        right: &Self,
        out: impl Iterator<Item = &'a mut [f32]>,
        add: bool,
    ) {
        assert_eq!(self.depth, right.depth);
        match Amx::detect() {
            Some(amx) => self.on_amx(amx, right, out, add),
            None => self.on_vectors(dot, right, out, add),
        }
    }

    pub(super) fn on_vectors<'a>(
        &self,
        dot: PairDot,
        right: &Self,
        mut out: impl Iterator<Item = &'a mut [f32]>,
        add: bool,
    ) {
        dot.run(
            #[inline(always)]
            |simd| {
                let bands = self
                    .panels()
                    .flat_map(|left| (0..BLOCK).step_by(BAND).map(move |at| (left, at)));
                for (left, first) in bands.take(self.breadth.div_ceil(BAND)) {
                    let mut rows: [_; BAND] = std::array::from_fn(|_| out.next());
                    for (index, panel) in right.panels().enumerate() {
                        let columns = index * BLOCK..right.breadth.min((index + 1) * BLOCK);
                        rows.iter().flatten().for_each(|row| prefetch(&row[columns.clone()]));
                        let sums = band(dot, simd, left, first, panel);
                        for (row, sums) in rows.iter_mut().flatten().zip(sums) {
                            store(simd, sums, &mut row[columns.clone()], add);
                        }
                    }
                }
            },
        );
    }

    fn on_amx<'a>(
        &self,
        amx: Amx,
        right: &Self,
        mut out: impl Iterator<Item = &'a mut [f32]>,
        add: bool,
    ) {
        let (simd, mut sums) = (amx.simd(), Sums::default());
        amx.run(
            #[inline(always)]
            |units| {
                for left in self.panels() {
                    let mut rows: [_; BLOCK] = std::array::from_fn(|_| out.next());
                    for (index, panel) in right.panels().enumerate() {
                        for row in rows.iter().flatten() {
                            prefetch(&row[index * BLOCK..right.breadth.min((index + 1) * BLOCK)]);
                        }
                        units.multiply_bf16(left, panel, &mut sums);
                        for (row, sums) in rows.iter_mut().flatten().zip(&sums.0) {
                            let sums = simd.load_row(bytemuck::cast_slice(sums));
                            store(simd, sums, &mut row[index * BLOCK..right.breadth], add);
                        }
                    }
                }
            },
        );
    }

    fn panels(&self) -> impl Iterator<Item = &[TilePair]> {
        self.pairs.chunks_exact(self.depth.div_ceil(BLOCK)).take(self.breadth.div_ceil(BLOCK))
    }

    /// Packs `[breadth, depth]`, in the order in which it lies in memory.
    #[target_feature(enable = "avx512f,avx512bw,avx512bf16")]
    fn pack<const RIGHT: bool>(&mut self, factor: View) {
        [self.breadth, self.depth] = factor.shape;
        let (runs, steps) = (2 * self.breadth.div_ceil(BLOCK), self.depth.div_ceil(BLOCK));
        self.pairs.resize(self.pairs.len().max(runs / 2 * steps), TilePair::default());
        let along_depth = factor.strides[1] == 1;
        let ahead = if along_depth { SIDE * factor.strides[0] } else { BLOCK * factor.strides[1] };
        for index in 0..runs * steps {
            let (run, step) = match along_depth {
                true => (index / steps, index % steps),
                false => (index % runs, index / runs),
            };
            let mut tile = [_mm512_setzero_si512(); SIDE];
            for (line, words) in tile.iter_mut().enumerate() {
                *words = if along_depth {
                    let [row, first] = [run * SIDE + line, step * BLOCK];
                    round(load(factor, row, first, ahead), load(factor, row, first + SIDE, ahead))
                } else {
                    let (factor, row) = (factor.transposed(), step * BLOCK + 2 * line);
                    interleave(round(
                        load(factor, row, run * SIDE, ahead),
                        load(factor, row + 1, run * SIDE, ahead),
                    ))
                };
            }
            if along_depth == RIGHT {
                transpose(&mut tile);
            }
            // SAFETY: both are 1,024 bytes, and any bits are valid in either.
            self.pairs[run / 2 * steps + step][run % 2].0 =
                unsafe { transmute::<[__m512i; SIDE], [[u32; SIDE]; SIDE]>(tile) };
        }
    }
}

/// The product of a panel's rows from `first` on with another's columns.
#[inline(always)]
fn band(
    dot: PairDot,
    simd: Avx512,
    left: &[TilePair],
    first: usize,
    right: &[TilePair],
) -> [[__m512; 2]; BAND] {
    let mut sums = [[simd.splat(0.0); 2]; BAND];
    for (left, [low, high]) in left.iter().zip(right) {
        let left = &left[first / SIDE].0[first % SIDE..][..BAND];
        for step in 0..SIDE {
            let columns = [
                simd.load(bytemuck::cast_slice(&low.0[step])),
                simd.load(bytemuck::cast_slice(&high.0[step])),
            ];
            for (sums, row) in sums.iter_mut().zip(left) {
                let factor = simd.splat(f32::from_bits(row[step]));
                *sums =
                    [dot.add(factor, columns[0], sums[0]), dot.add(factor, columns[1], sums[1])];
            }
        }
    }
    sums
}

#[inline(always)]
fn store(simd: Avx512, mut sums: [__m512; 2], to: &mut [f32], add: bool) {
    if add {
        let old = simd.load_row(to);
        sums = [simd.add(old[0], sums[0]), simd.add(old[1], sums[1])];
    }
    simd.store_row(sums, to);
}

/// Sixteen numbers of a row that is contiguous in memory, with zeros for any outside the matrix.
#[inline]
#[target_feature(enable = "avx512f")]
fn load(matrix: View, row: usize, column: usize, ahead: usize) -> __m512 {
    if row >= matrix.shape[0] || column >= matrix.shape[1] {
        return _mm512_setzero_ps();
    }
    let count = SIDE.min(matrix.shape[1] - column);
    let numbers = &matrix.values[row * matrix.strides[0] + column..][..count];
    // The processor does not foresee so many rows at once.
    _mm_prefetch::<_MM_HINT_T1>(numbers.as_ptr().wrapping_add(ahead).cast());
    // SAFETY: the mask leaves out all that is past the slice.
    unsafe { _mm512_maskz_loadu_ps(u16::MAX >> (SIDE - count), numbers.as_ptr()) }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bf16")]
fn round(first: __m512, second: __m512) -> __m512i {
    // SAFETY: any bits are valid in either type.
    unsafe { transmute::<__m512bh, __m512i>(_mm512_cvtne2ps_pbh(second, first)) }
}

/// Pairs each number of the first half with its like in the second.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn interleave(halves: __m512i) -> __m512i {
    let places: [u16; BLOCK] = std::array::from_fn(|at| (at / 2 + at % 2 * SIDE) as u16);
    // SAFETY: any bits are valid in either type.
    _mm512_permutexvar_epi16(unsafe { transmute::<[u16; BLOCK], __m512i>(places) }, halves)
}

/// Four perfect shuffles transpose sixteen lines.
#[inline]
#[target_feature(enable = "avx512f")]
fn transpose(tile: &mut [__m512i; SIDE]) {
    let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    for _ in 0..4 {
        let old = *tile;
        for line in 0..SIDE / 2 {
            tile[2 * line] = _mm512_permutex2var_epi32(old[line], low, old[line + SIDE / 2]);
            tile[2 * line + 1] = _mm512_permutex2var_epi32(old[line], high, old[line + SIDE / 2]);
        }
    }
}
