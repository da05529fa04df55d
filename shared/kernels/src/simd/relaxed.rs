//! WebAssembly's relaxed SIMD. A module that has it does not load in Safari, so it is a build of its own.

use std::arch::wasm32::*;
use std::mem::transmute;

use wide::i32x4;

use super::{Baseline, ByteDot, Simd};

/// The dot product of pairs is one instruction on any x86 processor. That of fours is one on ARM and with
/// AVX-VNNI, and three elsewhere.
#[derive(Clone, Copy)]
pub struct RelaxedDot<const HALVES: bool>;

/// Whether fours take three instructions here. Those give themselves away, by saturating on inputs past 7 bits.
#[target_feature(enable = "relaxed-simd")]
pub fn fours_are_slow() -> bool {
    let [weights, inputs] = std::hint::black_box([i8x16_splat(i8::MIN), u8x16_splat(u8::MAX)]);
    let sums = i32x4_relaxed_dot_i8x16_i7x16_add(weights, inputs, i32x4_splat(0));
    i32x4_extract_lane::<0>(sums) == 2 * i32::from(i16::MIN)
}

impl<const HALVES: bool> ByteDot for RelaxedDot<HALVES> {
    type Simd = Baseline;
    const HALVES: bool = HALVES;
    const ZERO: u8 = 64;
    const ROWS: usize = if HALVES { 4 } else { 48 };
    // V8 spills a tile's sums. Halves have too many weights in a block to hold.
    const HOLDS_WEIGHTS: bool = !HALVES;

    #[inline(always)]
    fn simd(self) -> Baseline {
        Baseline
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "relaxed-simd")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        enabled(work)
    }

    #[inline(always)]
    fn multiply_bytes(self, inputs: i32x4, weights: i32x4, sums: i32x4) -> i32x4 {
        // SAFETY, for both blocks: any bits are valid in either type.
        let [inputs, weights, sums] =
            unsafe { transmute::<[i32x4; 3], [v128; 3]>([inputs, weights, sums]) };
        let sums = match HALVES {
            true => i16x8_add(sums, i16x8_relaxed_dot_i8x16_i7x16(weights, inputs)),
            false => i32x4_relaxed_dot_i8x16_i7x16_add(weights, inputs, sums),
        };
        unsafe { transmute::<v128, i32x4>(sums) }
    }

    #[inline(always)]
    fn scale_add(self, sums: i32x4, multipliers: i32x4, totals: i32x4) -> i32x4 {
        if HALVES {
            Baseline.dot_add(sums, multipliers, totals)
        } else {
            totals + sums * multipliers
        }
    }
}
