//! GELU, softmax and normalisation, without branches or library calls so that they vectorise.
//!
//! Each function is inlined into its caller, which runs it under [`vectorized`](super::vectorized).

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, LOG2_E};
use std::ops::Range;

use wide::f32x4;

/// Adding this rounds a small float, and leaves the integer in the low bits.
pub const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
/// Sums are kept in this many lanes, since the compiler may not reorder them itself.
const LANES: usize = 16;

/// Unlike `f32::max`, one instruction on every target.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

/// Joins `term` of all values, four at a time. `term(neutral)` must not change the result.
///
/// In explicit vectors, because on attention's short rows the compiler's own are half empty.
#[inline(always)]
pub(super) fn reduce(
    values: &[f32],
    neutral: f32,
    term: impl Fn(f32x4) -> f32x4,
    join: impl Fn(f32x4, f32x4) -> f32x4,
) -> f32 {
    let (fours, rest) = values.as_chunks::<4>();
    let (chunks, fours) = fours.as_chunks::<4>();
    let start = term(f32x4::splat(neutral));
    let last =
        term(f32x4::from_array(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(neutral))));
    let mut lanes = [last, start, start, start];
    for chunk in chunks {
        for lane in 0..4 {
            lanes[lane] = join(lanes[lane], term(chunk[lane].into()));
        }
    }
    let total = join(join(lanes[0], lanes[1]), join(lanes[2], lanes[3]));
    let total = fours.iter().fold(total, |total, &four| join(total, term(four.into())));
    let [a, b, c, d] = total.to_array().map(f32x4::splat);
    join(join(a, b), join(c, d)).to_array()[0]
}

#[inline(always)]
fn sum(values: &[f32]) -> f32 {
    reduce(values, 0.0, |values| values, |a, b| a + b)
}

/// The dot product of two slices of one length.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.into_iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Applies `function` to each value. Its constants are hidden from the compiler, since V8 would build each anew in
/// every round of the loop.
#[inline(always)]
fn map_in_place<const N: usize>(
    values: &mut [f32],
    constants: [f32; N],
    function: impl Fn(f32, [f32; N]) -> f32,
) {
    let constants = std::hint::black_box(constants);
    for value in values {
        *value = function(*value, constants);
    }
}

const EXP: [f32; 10] =
    [-40.0, LOG2_E, LN_2, ROUNDER, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];

#[inline(always)]
fn exp_with(x: f32, [least, log2_e, ln_2, rounder, one, c2, c3, c4, c5, c6]: [f32; 10]) -> f32 {
    let x = larger(x, least);
    let rounded = x * log2_e + rounder;
    let r = x - (rounded - rounder) * ln_2;
    let taylor = one + r * (one + r * (c2 + r * (c3 + r * (c4 + r * (c5 + r * c6)))));
    taylor * f32::from_bits((rounded.to_bits() << 23).wrapping_add(one.to_bits()))
}

/// For `x` up to 0. It stops falling early, because subnormal numbers are slow to compute with.
#[inline(always)]
fn exp(x: f32) -> f32 {
    exp_with(x, EXP)
}

/// [`exp`] of each.
#[inline(always)]
pub(super) fn exp_each(values: &mut [f32]) {
    map_in_place(values, EXP, exp_with);
}

/// The exact GELU and its derivative, with erf by Abramowitz and Stegun's formula 7.1.26.
#[inline(always)]
pub fn gelu_with_slope(x: f32) -> (f32, f32) {
    let bell = exp(-0.5 * x * x);
    let t = 1.0 / (1.0 + 0.327_591_1 * FRAC_1_SQRT_2 * x.abs());
    let series = t
        * (0.254_829_6
            + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
    let share_below = 0.5 + (0.5 - 0.5 * series * bell).copysign(x);
    (x * share_below, share_below + x * bell * (0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2))
}

/// GELU alone, of each value, in half the operations: the normal distribution as a rational function, fitted by
/// minimax to within 1e-6.
#[inline(always)]
pub fn gelu(values: &mut [f32]) {
    let [a0, a1, a2, a3] = [0.398_940_8, 0.027_287_95, 0.003_822_415, 3.319_578e-5];
    let [b0, b1, b2, b3] = [1.0, 0.235_075_5, 0.023_731_28, 0.001_163_33];
    map_in_place(
        values,
        [-4.6, 4.6, 0.5, a0, a1, a2, a3, b0, b1, b2, b3],
        #[inline(always)]
        |x, [least, most, half, a0, a1, a2, a3, b0, b1, b2, b3]| {
            let near = larger(x, least);
            let near = if most < near { most } else { near };
            let u = near * near;
            let odd = near * (a0 + u * (a1 + u * (a2 + u * a3)));
            x * (half + odd / (b0 + u * (b1 + u * (b2 + u * b3))))
        },
    );
}

/// Replaces `row` by the softmax of `row * scale`.
#[inline(always)]
pub fn softmax(row: &mut [f32], scale: f32) {
    let largest = reduce(row, f32::MIN, |values| values, f32x4::fast_max);
    for value in row.iter_mut() {
        *value = exp((*value - largest) * scale);
    }
    let share = sum(row).recip();
    for value in row {
        *value *= share;
    }
}

/// Gives `row` mean 0 and variance 1, and returns the factor that it was scaled by.
#[inline(always)]
pub fn standardize(row: &mut [f32], epsilon: f32) -> f32 {
    let count = row.len() as f32;
    let mean = sum(row) / count;
    let squares = reduce(row, mean, |values| (values - mean) * (values - mean), |a, b| a + b);
    let factor = (squares / count + epsilon).sqrt().recip();
    for value in row {
        *value = (*value - mean) * factor;
    }
    factor
}

/// Layer normalisation of one row, in place.
#[inline(always)]
pub fn layer_norm(row: &mut [f32], gain: &[f32], bias: &[f32], epsilon: f32) {
    standardize(row, epsilon);
    for ((value, gain), bias) in row.iter_mut().zip(gain).zip(bias) {
        *value = *value * gain + bias;
    }
}

/// The mean of each range of rows, one after another.
pub fn mean_rows(matrix: &[f32], width: usize, ranges: &[Range<usize>]) -> Vec<f32> {
    let mut means = vec![0.0; ranges.len() * width];
    for (mean, rows) in means.chunks_mut(width).zip(ranges) {
        let share = (rows.len() as f32).recip();
        for row in matrix[rows.start * width..rows.end * width].chunks(width) {
            mean.iter_mut().zip(row).for_each(|(mean, value)| *mean += share * value);
        }
    }
    means
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_every_length_are_reduced_whole() {
        for length in 2..40_u8 {
            let row: Vec<_> = (1..=length).map(f32::from).collect();
            let count = f32::from(length);
            assert_eq!(sum(&row), count * (count + 1.0) / 2.0);
            let variance = standardize(&mut row.clone(), 0.0).powi(-2);
            assert!((variance * 12.0 / (count * count - 1.0) - 1.0).abs() < 1e-5, "for {length}");
        }
    }

    #[test]
    fn exp_is_close_over_its_whole_range() {
        for x in (0..4000).map(|step| step as f32 * -0.01) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 3e-6, "at {x}");
        }
        assert!(exp(f32::NAN).is_nan());
    }

    #[test]
    fn the_quick_gelu_follows_the_exact_one() {
        for x in (-3000..3000).map(|step| step as f32 * 0.01) {
            let mut quick = [x];
            gelu(&mut quick);
            assert!((quick[0] - gelu_with_slope(x).0).abs() <= 2e-6 * x.abs(), "at {x}");
        }
    }

    #[test]
    fn gelu_matches_the_normal_distributions_table() {
        for (x, share_below, density) in [
            (0.0, 0.5, 0.398_942_3),
            (1.0, 0.841_344_7, 0.241_970_7),
            (-2.0, 0.022_750_13, 0.053_990_97),
            (30.0, 1.0, 0.0),
            (-30.0, 0.0, 0.0),
        ] {
            let (value, slope) = gelu_with_slope(x);
            assert!((value - x * share_below).abs() < 1e-6, "at {x}");
            assert!((slope - (share_below + x * density)).abs() < 1e-6, "at {x}");
        }
    }
}
