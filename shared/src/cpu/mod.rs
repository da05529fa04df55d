//! Vectorised arithmetic on slices, for CPU inference here and for CPU training in the trainer.
//!
//! This module serves the workspace, and is not part of the crate's stable interface.

mod attention;
mod bf16;
mod byte_product;
mod elementwise;
mod exact_attention;
mod float_product;
mod int16_product;
mod int8_product;
mod kernels;
mod packed;
mod simd;
#[cfg(target_arch = "x86_64")]
mod tile_product;

pub use attention::{Head, Heads, Scratch};
pub use byte_product::{DEPTH, GROUPS, SPAN};
pub use elementwise::{
    ROUNDER, dot, gelu, gelu_with_slope, layer_norm, mean_rows, softmax, standardize,
};
pub use float_product::{Panels, View};
pub use int16_product::Int16Panels;
pub(crate) use kernels::Int8Kernels;
pub(crate) use packed::{PackedMatrix, pack};
pub use simd::vectorized;
