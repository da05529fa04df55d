//! Vectorised arithmetic on slices, for Eyelevel's inference and training on the CPU.
//!
//! It picks its instructions at run time. It serves the workspace, and its interface is not stable.

#![allow(unsafe_code, reason = "SIMD instructions need it")]

mod allocator;
mod attention;
mod bf16;
mod byte_product;
mod elementwise;
mod exact_attention;
mod float_product;
mod int16_product;
mod int8_matrix;
mod int8_product;
mod packed;
mod simd;
#[cfg(target_arch = "x86_64")]
mod tile_product;

pub use allocator::keep_freed_memory;
pub use attention::{Head, Heads, Scratch};
pub use byte_product::{DEPTH, GROUPS, SPAN};
pub use elementwise::{
    ROUNDER, dot, gelu, gelu_with_slope, layer_norm, mean_rows, softmax, standardize,
};
pub use exact_attention::attend;
pub use float_product::{Panels, View};
pub use int8_matrix::Int8Matrix;
pub use int16_product::Int16Panels;
pub use packed::{PackedMatrix, Product, pack, pack_fine};
pub use simd::vectorized;
