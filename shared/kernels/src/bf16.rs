//! Factors rounded to bfloat16, which some processors multiply twice as fast.

/// The nearest number with the upper 16 bits of an f32, ties to even, as PyTorch rounds.
#[inline(always)]
pub fn round(value: f32) -> f32 {
    let bits = value.to_bits();
    let rounded = bits.wrapping_add(0x7fff + ((bits >> 16) & 1)) & 0xffff_0000;
    // The carry could turn a NaN into zero.
    if value.is_nan() { f32::NAN } else { f32::from_bits(rounded) }
}

#[cfg(target_arch = "x86_64")]
pub use x86::PairDot;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m512, __m512bh, _mm512_dpbf16_ps};
    use std::mem::transmute;

    use crate::simd::Avx512;

    /// The dot product of pairs. Holding a value proves that the processor has it.
    #[derive(Clone, Copy)]
    pub struct PairDot(Avx512);

    impl PairDot {
        pub fn detect() -> Option<Self> {
            Avx512::detect().filter(|_| is_x86_feature_detected!("avx512bf16")).map(Self)
        }

        #[inline(always)]
        pub fn run(self, work: impl FnOnce(Avx512)) {
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512bf16")]
            fn enabled(simd: Avx512, work: impl FnOnce(Avx512)) {
                work(simd);
            }
            // SAFETY: only `detect` makes a `PairDot`.
            unsafe { enabled(self.0, work) }
        }

        #[inline(always)]
        pub fn add(self, a: __m512, b: __m512, sum: __m512) -> __m512 {
            // SAFETY: only `detect` makes a `PairDot`, and any bits are valid in either type.
            unsafe {
                let [a, b] = transmute::<[__m512; 2], [__m512bh; 2]>([a, b]);
                _mm512_dpbf16_ps(sum, a, b)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_eight_bits_and_breaks_ties_to_even() {
        assert_eq!([257.0, 257.1, 259.0, -259.0].map(round), [256.0, 258.0, 260.0, -260.0]);
        assert_eq!(round(f32::INFINITY), f32::INFINITY);
        assert!(round(f32::from_bits(u32::MAX)).is_nan());
    }
}
