//! The instructions that multiply bytes.

use super::Simd;

/// A way to multiply inputs of 7 bits by int8 weights. Holding a value proves that the processor has it.
pub trait ByteDot: Copy + Send + Sync + 'static {
    /// The same registers' other instructions.
    type Simd: Simd;
    /// Whether each half of a lane has a 16-bit sum of its own. Otherwise the lane has one sum.
    const HALVES: bool;
    /// The byte that stands for an input of 0. Most instructions want inputs without a sign.
    const ZERO: u8;
    /// In a tile: as many as leave registers for the operands.
    const ROWS: usize;
    /// Whether the registers hold a block's weights while many rows pass. Otherwise they hold a tile's sums.
    const HOLDS_WEIGHTS: bool = false;

    fn simd(self) -> Self::Simd;

    /// Calls `work` where these instructions may be used. Mark it `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// Adds the products of each lane's four bytes to its sums, which wrap.
    fn multiply_bytes(
        self,
        inputs: Ints<Self>,
        weights: Ints<Self>,
        sums: Ints<Self>,
    ) -> Ints<Self>;

    /// Adds each sum times its multiplier to the lane's total. Both fit in 16 bits.
    #[inline(always)]
    fn scale_add(
        self,
        sums: Ints<Self>,
        multipliers: Ints<Self>,
        totals: Ints<Self>,
    ) -> Ints<Self> {
        self.simd().dot_add(sums, multipliers, totals)
    }
}

pub type Ints<D> = <<D as ByteDot>::Simd as Simd>::Ints;
