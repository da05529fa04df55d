//! Gives each linear layer the fastest product that the processor has for it.

use super::byte_product::{self, ByteMatrix};
use super::int8_product::WidenedMatrix;
use super::simd::ByteDot;
use crate::Int8Matrix;

/// A linear layer's weights, ready for one kind of product.
pub trait Product: Send + Sync {
    /// `[rows, inputs] -> [rows, outputs]`. A row's result does not depend on the other rows.
    fn apply(&self, input: &[f32], bias: &[f32], output: &mut [f32]);

    /// How many rows it takes through the weights in one pass.
    fn rows_at_once(&self) -> usize {
        byte_product::ROWS_AT_ONCE
    }
}

/// Weights that [`pack`] has made ready.
pub type PackedMatrix = Box<dyn Product>;

/// Lays a matrix out for the fastest product that this processor has.
pub fn pack(matrix: &Int8Matrix) -> PackedMatrix {
    byte_matrices(matrix).next().unwrap_or_else(|| pack_fine(matrix))
}

/// The same for a slower product, which rounds its inputs to 16 bits and not 7.
pub fn pack_fine(matrix: &Int8Matrix) -> PackedMatrix {
    Box::new(WidenedMatrix::new(matrix))
}

/// The matrix for each way of multiplying bytes here, the fastest first.
pub(super) fn byte_matrices(matrix: &Int8Matrix) -> impl Iterator<Item = PackedMatrix> {
    let packers: [fn(&Int8Matrix) -> Option<PackedMatrix>; _] = [
        #[cfg(target_arch = "x86_64")]
        |matrix| {
            let amx = super::simd::amx::Amx::detect()?;
            Some(Box::new(byte_product::PlaneMatrix::new(amx, matrix)?))
        },
        #[cfg(target_arch = "x86_64")]
        |matrix| pack_bytes(super::simd::Avx512::detect()?, matrix),
        #[cfg(target_arch = "x86_64")]
        |matrix| pack_bytes(super::simd::AvxVnni::detect()?, matrix),
        #[cfg(target_arch = "x86_64")]
        |matrix| pack_bytes(super::simd::Avx2::detect()?, matrix),
        #[cfg(target_arch = "aarch64")]
        |matrix| pack_bytes(super::simd::NeonDot::detect()?, matrix),
        #[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
        |matrix| match super::simd::fours_are_slow() {
            true => pack_bytes(super::simd::RelaxedDot::<true>, matrix),
            false => pack_bytes(super::simd::RelaxedDot::<false>, matrix),
        },
    ];
    packers.into_iter().filter_map(|pack| pack(matrix))
}

#[allow(dead_code, reason = "some targets cannot multiply bytes")]
fn pack_bytes(dot: impl ByteDot, matrix: &Int8Matrix) -> Option<PackedMatrix> {
    Some(Box::new(ByteMatrix::new(dot, matrix)?))
}
