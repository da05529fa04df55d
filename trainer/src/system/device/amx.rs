//! bf16 products on the matrix units of Intel's Xeons, which libtorch can use and stable Rust cannot.

use std::sync::LazyLock;

use eyelevel_core::cpu::View;
use rayon::prelude::*;
use tch::{Device, Kind, Tensor};

/// In one thread's piece. It is fixed, so that no sum's order depends on the thread count.
const ROWS: usize = 256;

pub fn is_present() -> bool {
    // Asked once, because a virtual machine traps the instruction.
    static PRESENT: LazyLock<bool> = LazyLock::new(|| {
        #[cfg(target_arch = "x86_64")]
        return is_x86_feature_detected!("avx512bf16")
            && std::arch::x86_64::__cpuid_count(7, 0).edx & (1 << 22) != 0;
        #[cfg(not(target_arch = "x86_64"))]
        false
    });
    *PRESENT
}

/// The result is rounded to bf16 too, as under PyTorch's autocast.
pub fn product(left: View, right: View, output: &mut [f32]) {
    let (columns, right) = (right.shape()[1], rounded(right));
    let pieces = output.chunks_mut(ROWS * columns).map(|piece| (piece, right.shallow_clone()));
    Vec::from_iter(pieces).into_par_iter().enumerate().for_each(|(index, (piece, right))| {
        let (rows, length) = (index * ROWS..index * ROWS + piece.len() / columns, piece.len());
        rounded(left.rows(rows)).matmul(&right).to_kind(Kind::Float).copy_data(piece, length);
    });
}

fn rounded(factor: View) -> Tensor {
    let (values, strides) = factor.memory();
    let [shape, strides] = [factor.shape(), strides].map(|pair| pair.map(|size| size as i64));
    // SAFETY: a view lies inside its slice, which is only read, and only until it has been copied.
    unsafe { Tensor::from_blob(values.as_ptr().cast(), &shape, &strides, Kind::Float, Device::Cpu) }
        .to_kind(Kind::BFloat16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_layout_gives_the_plain_product_over_several_pieces() {
        // Small whole numbers, whose sums bf16 holds exactly.
        let numbers: Vec<f32> = (0..300 * 7).map(|n| (n * 7 % 11) as f32 - 5.0).collect();
        let at = |view: View, row: usize, column: usize| {
            let (values, [down, across]) = view.memory();
            values[row * down + column * across]
        };
        let layouts = [View::new(&numbers, 7), View::new(&numbers, 300).transposed()];
        for (left, right) in [(layouts[0], layouts[1]), (layouts[1], layouts[0])] {
            let (right, mut found) = (right.rows(2..7).transposed(), vec![f32::NAN; 300 * 5]);
            product(left, right, &mut found);
            let entry = |cell: usize| {
                (0..7).map(|k| at(left, cell / 5, k) * at(right, k, cell % 5)).sum::<f32>()
            };
            assert_eq!(found, Vec::from_iter((0..300 * 5).map(entry)));
        }
    }
}
