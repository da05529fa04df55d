//! The vector instructions that products are written in, chosen at run time.

#[cfg(target_arch = "x86_64")]
pub mod amx;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod baseline;
mod dots;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
mod relaxed;

pub use baseline::Baseline;
pub use dots::{ByteDot, Ints};
#[cfg(target_arch = "aarch64")]
pub use neon::NeonDot;
#[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
pub use relaxed::{RelaxedDot, fours_are_slow};
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx2::AvxVnni, avx512::Avx512};

/// The most rows in a tile, and the most numbers in two registers, of any instruction set.
pub const MOST_ROWS: usize = if cfg!(target_arch = "x86_64") { 12 } else { Baseline::ROWS };
pub const MOST_COLUMNS: usize = if cfg!(target_arch = "x86_64") { 32 } else { Baseline::COLUMNS };

/// A block of a product's result. Only the first `S::ROWS` rows count.
pub type Tile<S> = [[<S as Simd>::Floats; 2]; MOST_ROWS];

/// A cache line. In a buffer of these, no load straddles two.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Line([f32; 16]);

/// An instruction set. Holding a value proves that the processor has it.
///
/// Products work on tiles of `ROWS` by two registers. Methods that take a slice use its first
/// register's worth, and panic if it is shorter.
pub trait Simd: Copy {
    const LANES: usize;
    const COLUMNS: usize = 2 * Self::LANES;
    /// As many as leave registers for the operands.
    const ROWS: usize;
    type Floats: Copy;
    /// 32-bit sums, or pairs of 16-bit factors.
    type Ints: Copy;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, from: &[f32]) -> Self::Floats;
    fn store(self, values: Self::Floats, to: &mut [f32]);
    fn multiply(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn larger(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// Fused where the instruction set can, so the last bit differs between them.
    fn multiply_add(self, a: Self::Floats, b: Self::Floats, sum: Self::Floats) -> Self::Floats;

    /// The same bits everywhere. Rounding to bytes would turn a difference in the last bit into a visible one.
    #[inline(always)]
    fn multiply_then_add(
        self,
        a: Self::Floats,
        b: Self::Floats,
        sum: Self::Floats,
    ) -> Self::Floats {
        self.add(self.multiply(a, b), sum)
    }

    fn splat_int(self, value: i32) -> Self::Ints;
    fn load_pairs(self, from: &[i16]) -> Self::Ints;
    /// Adds the dot product of each lane's two pairs.
    fn dot_add(self, a: Self::Ints, b: Self::Ints, sum: Self::Ints) -> Self::Ints;
    fn to_floats(self, sums: Self::Ints) -> Self::Floats;

    /// A tile's row from `from`, which may be shorter at a matrix's edge.
    #[inline(always)]
    fn load_row(self, from: &[f32]) -> [Self::Floats; 2] {
        if from.len() >= Self::COLUMNS {
            return [self.load(from), self.load(&from[Self::LANES..])];
        }
        let mut whole = [0.0; MOST_COLUMNS];
        whole[..from.len()].copy_from_slice(from);
        [self.load(&whole), self.load(&whole[Self::LANES..])]
    }

    /// As much of a tile's row as fits in `to`.
    #[inline(always)]
    fn store_row(self, [low, high]: [Self::Floats; 2], to: &mut [f32]) {
        if to.len() >= Self::COLUMNS {
            self.store(low, to);
            return self.store(high, &mut to[Self::LANES..]);
        }
        let mut whole = [0.0; MOST_COLUMNS];
        self.store(low, &mut whole);
        self.store(high, &mut whole[Self::LANES..]);
        to.copy_from_slice(&whole[..to.len()]);
    }
}

/// Calls `function(simd, arguments...)` with the widest instruction set that the processor has.
/// The function must be `#[inline(always)]`, to be compiled once for each.
#[cfg(target_arch = "x86_64")]
macro_rules! with_simd {
    ($function:ident($($argument:expr),*)) => {
        if let Some(simd) = $crate::simd::Avx512::detect() {
            simd.run(#[inline(always)] || $function(simd, $($argument),*))
        } else if let Some(simd) = $crate::simd::Avx2::detect() {
            simd.run(#[inline(always)] || $function(simd, $($argument),*))
        } else {
            $function($crate::simd::Baseline, $($argument),*)
        }
    };
}
#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_simd {
    ($function:ident($($argument:expr),*)) => {
        $function($crate::simd::Baseline, $($argument),*)
    };
}
pub(super) use with_simd;

/// The results of `function(simd, arguments...)` with each instruction set that the processor has.
#[cfg(test)]
macro_rules! with_every_simd {
    ($function:ident($($argument:expr),*)) => {
        [
            Some($function($crate::simd::Baseline, $($argument),*)),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Avx2::detect().map(|simd| $function(simd, $($argument),*)),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Avx512::detect().map(|simd| $function(simd, $($argument),*)),
        ]
        .into_iter()
        .flatten()
    };
}
#[cfg(test)]
pub(super) use with_every_simd;

/// Runs plain loops with the widest instruction set. Mark `work` `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[inline(always)]
    fn call<T>(_: impl Simd, work: impl FnOnce() -> T) -> T {
        work()
    }
    with_simd!(call(work))
}
