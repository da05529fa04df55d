//! Nearly every x86 processor since 2013.

use std::arch::x86_64::*;

use super::{ByteDot, Simd};

/// 256 bits, with fused multiply-add.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,fma")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: only `detect` makes an `Avx2`.
        unsafe { enabled(work) }
    }
}

// SAFETY, for every block below: only `detect` makes an `Avx2`, and each pointer comes from a
// slice that has just been cut to the length of the access.
impl Simd for Avx2 {
    const LANES: usize = 8;
    const ROWS: usize = 6;
    type Floats = __m256;
    type Ints = __m256i;

    #[inline(always)]
    fn splat(self, value: f32) -> __m256 {
        unsafe { _mm256_set1_ps(value) }
    }

    #[inline(always)]
    fn load(self, from: &[f32]) -> __m256 {
        unsafe { _mm256_loadu_ps(from[..8].as_ptr()) }
    }

    #[inline(always)]
    fn store(self, values: __m256, to: &mut [f32]) {
        unsafe { _mm256_storeu_ps(to[..8].as_mut_ptr(), values) }
    }

    #[inline(always)]
    fn multiply(self, a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_mul_ps(a, b) }
    }

    #[inline(always)]
    fn add(self, a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_add_ps(a, b) }
    }

    #[inline(always)]
    fn larger(self, a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_max_ps(a, b) }
    }

    #[inline(always)]
    fn multiply_add(self, a: __m256, b: __m256, sum: __m256) -> __m256 {
        unsafe { _mm256_fmadd_ps(a, b, sum) }
    }

    #[inline(always)]
    fn splat_int(self, value: i32) -> __m256i {
        unsafe { _mm256_set1_epi32(value) }
    }

    #[inline(always)]
    fn load_pairs(self, from: &[i16]) -> __m256i {
        unsafe { _mm256_loadu_si256(from[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn dot_add(self, a: __m256i, b: __m256i, sum: __m256i) -> __m256i {
        unsafe { _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)) }
    }

    #[inline(always)]
    fn to_floats(self, sums: __m256i) -> __m256 {
        unsafe { _mm256_cvtepi32_ps(sums) }
    }
}

// Widening each product to 32 bits would take a second multiplication, and be no faster than 16-bit inputs.
impl ByteDot for Avx2 {
    type Simd = Self;
    const HALVES: bool = true;
    const ZERO: u8 = 64;
    const ROWS: usize = 6;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.run(work)
    }

    #[inline(always)]
    fn multiply_bytes(self, inputs: __m256i, weights: __m256i, sums: __m256i) -> __m256i {
        unsafe { _mm256_add_epi16(sums, _mm256_maddubs_epi16(inputs, weights)) }
    }
}

/// With a dot product of bytes in one instruction, as Intel's laptops have had since 2021.
#[derive(Clone, Copy)]
pub struct AvxVnni(Avx2);

impl AvxVnni {
    pub fn detect() -> Option<Self> {
        Avx2::detect().filter(|_| is_x86_feature_detected!("avxvnni")).map(Self)
    }
}

// SAFETY, for every block below: only `detect` makes an `AvxVnni`.
impl ByteDot for AvxVnni {
    type Simd = Avx2;
    const HALVES: bool = false;
    const ZERO: u8 = 64;
    const ROWS: usize = 6;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,fma,avxvnni")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn multiply_bytes(self, inputs: __m256i, weights: __m256i, sums: __m256i) -> __m256i {
        unsafe { _mm256_dpbusd_avx_epi32(sums, inputs, weights) }
    }
}
