//! The instructions that need no detecting.

use wide::{f32x4, i16x8, i32x4};

use super::Simd;

/// 128 bits, which every target has: wasm SIMD, SSE2 or NEON.
#[derive(Clone, Copy)]
pub struct Baseline;

impl Simd for Baseline {
    const LANES: usize = 4;
    const ROWS: usize = 4;
    type Floats = f32x4;
    type Ints = i32x4;

    #[inline(always)]
    fn splat(self, value: f32) -> f32x4 {
        f32x4::splat(value)
    }

    #[inline(always)]
    fn load(self, from: &[f32]) -> f32x4 {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..4]))
    }

    #[inline(always)]
    fn store(self, values: f32x4, to: &mut [f32]) {
        to[..4].copy_from_slice(&values.to_array());
    }

    #[inline(always)]
    fn multiply(self, a: f32x4, b: f32x4) -> f32x4 {
        a * b
    }

    #[inline(always)]
    fn add(self, a: f32x4, b: f32x4) -> f32x4 {
        a + b
    }

    #[inline(always)]
    fn larger(self, a: f32x4, b: f32x4) -> f32x4 {
        a.fast_max(b)
    }

    #[inline(always)]
    fn multiply_add(self, a: f32x4, b: f32x4, sum: f32x4) -> f32x4 {
        a * b + sum
    }

    #[inline(always)]
    fn splat_int(self, value: i32) -> i32x4 {
        i32x4::splat(value)
    }

    #[inline(always)]
    fn load_pairs(self, from: &[i16]) -> i32x4 {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..8]))
    }

    #[inline(always)]
    fn dot_add(self, a: i32x4, b: i32x4, sum: i32x4) -> i32x4 {
        sum + bytemuck::cast::<_, i16x8>(a).dot(bytemuck::cast(b))
    }

    #[inline(always)]
    fn to_floats(self, sums: i32x4) -> f32x4 {
        sums.round_float()
    }
}
