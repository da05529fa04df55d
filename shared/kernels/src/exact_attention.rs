//! Attention in inference, with the same bits on every instruction set.
//!
//! Each lane of a vector is a query. So the softmax needs no sums across lanes, whose order would depend on the
//! vectors' width.

use wide::f32x4;

use super::elementwise::exp_each;
use super::simd::{Line, MOST_COLUMNS, Simd, with_simd};

/// Rows in a tile of either product.
const ROWS: usize = 4;

/// A number for each query of a panel. Only the first `S::COLUMNS` count.
type Queries = [f32; MOST_COLUMNS];

/// One sequence: `[tokens, 3 * width] -> [tokens, width]`. `bias` is `[heads, length, length]`, and may be larger
/// than the sequence needs.
pub fn attend(
    projected: &[f32],
    tokens: usize,
    heads: usize,
    scale: f32,
    bias: Option<&[f32]>,
    output: &mut [f32],
) {
    with_simd!(attend_with(projected, tokens, heads, scale, bias, output));
}

#[inline(always)]
fn attend_with<S: Simd>(
    simd: S,
    projected: &[f32],
    tokens: usize,
    heads: usize,
    scale: f32,
    bias: Option<&[f32]>,
    output: &mut [f32],
) {
    let width = output.len() / tokens;
    let (depth, stride) = (width / heads, 3 * width);
    let lengths = [depth, tokens.next_multiple_of(ROWS), depth.div_ceil(S::COLUMNS) * tokens];
    let mut buffers = lengths.map(|rows| vec![Line::default(); (rows * S::COLUMNS).div_ceil(16)]);
    let [queries, shares, values] = buffers.each_mut().map(|it| bytemuck::cast_slice_mut(it));

    for head in 0..heads {
        // Past the last token, it stands in for the padding.
        let part = |token: usize, third: usize| {
            &projected[token.min(tokens - 1) * stride + third * width + head * depth..][..depth]
        };
        for token in 0..tokens {
            for (panel, some) in part(token, 2).chunks(S::COLUMNS).enumerate() {
                let to = &mut values[(panel * tokens + token) * S::COLUMNS..];
                simd.store_row(simd.load_row(some), to);
            }
        }
        for first in (0..tokens).step_by(S::COLUMNS) {
            let own = first..tokens.min(first + S::COLUMNS);
            for token in own.clone().step_by(ROWS) {
                let rows = std::array::from_fn(|row| part(token + row, 0));
                turn::<S>(rows, scale, &mut queries[token - first..]);
            }
            for token in (0..tokens).step_by(ROWS) {
                let keys = std::array::from_fn(|row| part(token + row, 1));
                score(simd, keys, queries, &mut shares[token * S::COLUMNS..]);
            }
            let shares = &mut shares[..tokens * S::COLUMNS];
            if let Some(bias) = bias {
                let length = (bias.len() / heads).isqrt();
                for (lane, token) in own.clone().enumerate() {
                    let steps = shares
                        .chunks_exact_mut(S::COLUMNS)
                        .zip(&bias[(head * length + token) * length..]);
                    steps.for_each(|(to, bias)| to[lane] += bias);
                }
            }
            let factors = exponentiate(simd, shares);

            let panels = values.chunks_exact(tokens * S::COLUMNS);
            for (start, values) in (0..depth).step_by(S::COLUMNS).zip(panels) {
                let columns = head * depth + start..head * depth + depth.min(start + S::COLUMNS);
                for (strip, token) in own.clone().step_by(ROWS).enumerate() {
                    let left = shares.chunks_exact(S::COLUMNS).map(|row| row.as_chunks().0[strip]);
                    for (token, sums) in (token..own.end).zip(tile(simd, left, values)) {
                        let factor = simd.splat(factors[token - first]);
                        let mixed =
                            [simd.multiply(sums[0], factor), simd.multiply(sums[1], factor)];
                        simd.store_row(mixed, &mut output[token * width..][columns.clone()]);
                    }
                }
            }
        }
    }
}

/// Four keys times a panel of queries.
#[inline(always)]
fn score<S: Simd>(simd: S, [a, b, c, d]: [&[f32]; ROWS], queries: &[f32], scores: &mut [f32]) {
    let left = a.iter().zip(b).zip(c).zip(d).map(|(((&a, &b), &c), &d)| [a, b, c, d]);
    let rows = scores[..ROWS * S::COLUMNS].chunks_exact_mut(S::COLUMNS);
    for (sums, to) in tile(simd, left, queries).into_iter().zip(rows) {
        simd.store_row(sums, to);
    }
}

/// Scales four rows, and makes them the first columns of `[depth, S::COLUMNS]`.
#[inline(always)]
fn turn<S: Simd>(rows: [&[f32]; ROWS], scale: f32, panel: &mut [f32]) {
    let whole = rows[0].len() / 4 * 4;
    for at in (0..whole).step_by(4) {
        let square = rows.map(|row| f32x4::from_array(row[at..].as_chunks().0[0]) * scale);
        for (at, column) in (at..).zip(f32x4::transpose(square)) {
            panel[at * S::COLUMNS..][..ROWS].copy_from_slice(&column.to_array());
        }
    }
    for at in whole..rows[0].len() {
        panel[at * S::COLUMNS..][..ROWS].copy_from_slice(&rows.map(|row| row[at] * scale));
    }
}

/// The softmax down each column, but for the division. Returns the factors that stand for it.
///
/// In explicit vectors, because the compiler's own run down the columns, with gathers.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [f32]) -> Queries {
    let (mut largest, mut sums) = ([simd.splat(f32::MIN); 2], [simd.splat(0.0); 2]);
    for row in scores.chunks_exact(S::COLUMNS) {
        let [low, high] = simd.load_row(row);
        largest = [simd.larger(largest[0], low), simd.larger(largest[1], high)];
    }
    let minus = simd.splat(-1.0);
    let shifts = [simd.multiply(largest[0], minus), simd.multiply(largest[1], minus)];
    for row in scores.chunks_exact_mut(S::COLUMNS) {
        let [low, high] = simd.load_row(row);
        simd.store_row([simd.add(low, shifts[0]), simd.add(high, shifts[1])], row);
    }
    exp_each(scores);
    for row in scores.chunks_exact(S::COLUMNS) {
        let [low, high] = simd.load_row(row);
        sums = [simd.add(sums[0], low), simd.add(sums[1], high)];
    }
    let mut factors = [1.0; MOST_COLUMNS];
    simd.store_row(sums, &mut factors);
    for factor in &mut factors {
        *factor = factor.recip();
    }
    factors
}

/// `[depth, ROWS]`, transposed, times `[depth, S::COLUMNS]`.
#[inline(always)]
fn tile<S: Simd>(
    simd: S,
    left: impl Iterator<Item = [f32; ROWS]>,
    right: &[f32],
) -> [[S::Floats; 2]; ROWS] {
    let mut sums = [[simd.splat(0.0); 2]; ROWS];
    for (left, right) in left.zip(right.chunks_exact(S::COLUMNS)) {
        let halves = simd.load_row(right);
        for row in 0..ROWS {
            for half in 0..2 {
                sums[row][half] =
                    simd.multiply_then_add(simd.splat(left[row]), halves[half], sums[row][half]);
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::with_every_simd;
    use crate::{Heads, Scratch, View};

    fn attended(
        simd: impl Simd,
        projected: &[f32],
        tokens: usize,
        bias: Option<&[f32]>,
    ) -> Vec<f32> {
        let mut output = vec![f32::NAN; projected.len() / 3];
        attend_with(simd, projected, tokens, 2, 0.4, bias, &mut output);
        output
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits_and_follows_attention_in_training() {
        let wave = |count: usize| (0..count).map(|n| (n as f32 * 0.7).sin()).collect::<Vec<_>>();
        let biases = wave(2 * 40 * 40);
        for (tokens, width, bias) in
            [(1, 2, None), (9, 14, Some(&biases[..])), (37, 64, None), (40, 16, Some(&biases))]
        {
            let (projected, mut expected) = (wave(3 * tokens * width), vec![0.0; tokens * width]);
            let rows = 0..tokens;
            let (view, sequences) = (View::new(&projected, 3 * width), std::slice::from_ref(&rows));
            let heads = Heads { projected: view, sequences, count: 2, scale: 0.4, bias };
            let (mut scratch, mut shares) = (Scratch::default(), Vec::new());
            for head in [heads.head(0, 0), heads.head(0, 1)] {
                head.shares(&mut scratch, &mut shares);
                head.mix(&mut scratch, &shares, &mut expected);
            }
            let found: Vec<_> = with_every_simd!(attended(&projected, tokens, bias)).collect();
            assert!(found.iter().all(|other| *other == found[0]));
            assert!(
                found[0].iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-5),
                "for {tokens} tokens"
            );
        }
    }
}
