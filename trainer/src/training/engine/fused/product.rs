//! Large matrix products, over all cores.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use eyelevel_kernels::{Int16Panels, Panels, View, vectorized};
use rayon::prelude::*;

use super::buffer::Buffer;
use crate::system::device::Host;
use crate::training::recipe::Precision;

/// A block of the right factor this deep and wide stays in a core's L2 cache.
const DEPTH: usize = 1024;
const COLUMNS: usize = 64;
/// The left factor is packed in strips of this many rows: whole tiles on every instruction set.
const ROWS: usize = 192;

/// Strips that earlier products have finished with, on whichever thread.
static LEFT: Mutex<Vec<Vec<Factor>>> = Mutex::new(Vec::new());

thread_local! {
    static RIGHT: RefCell<Factor> = RefCell::default();
}

/// A packed factor, in whichever of its buffers the precision calls for.
#[derive(Default)]
struct Factor {
    floats: Panels,
    integers: Int16Panels,
}

/// `left` times `right`, with `bias` added to each row. No sum's order depends on the thread count.
pub fn product<B: Host>(
    left: View,
    right: View,
    bias: Option<&[f32]>,
    precision: Precision,
) -> Buffer<B> {
    let ([rows, depth], [_, columns]) = (left.shape(), right.shape());
    let mut output = Buffer::allocate([rows, columns]);
    let width = block_width(columns, precision);
    let mut blocks: Vec<Vec<&mut [f32]>> =
        (0..columns.div_ceil(width)).map(|_| Vec::with_capacity(rows)).collect();
    for row in output.chunks_mut(columns) {
        blocks.iter_mut().zip(row.chunks_mut(width)).for_each(|(block, part)| block.push(part));
    }

    let spare = || LEFT.lock().unwrap_or_else(PoisonError::into_inner);
    let mut buffers = spare().pop().unwrap_or_default();
    buffers.resize_with(buffers.len().max(rows.div_ceil(ROWS)), Factor::default);
    let strips = &mut buffers[..rows.div_ceil(ROWS)];
    let even_depth = depth.div_ceil(depth.div_ceil(DEPTH));
    for start in (0..depth).step_by(even_depth) {
        let steps = start..depth.min(start + even_depth);
        strips.par_iter_mut().enumerate().for_each(|(index, strip)| {
            let factor =
                left.rows(index * ROWS..rows.min((index + 1) * ROWS)).columns(steps.clone());
            match precision {
                Precision::F32 => _ = strip.floats.pack_left(factor),
                Precision::Bf16 => strip.floats.pack_left_bf16(factor),
                Precision::Int16 => strip.integers.pack_left(factor),
            }
        });
        blocks.par_iter_mut().with_max_len(1).enumerate().for_each(|(index, block)| {
            let own = index * width..columns.min((index + 1) * width);
            RIGHT.with_borrow_mut(|packed| {
                let factor = right.rows(steps.clone()).columns(own.clone());
                match precision {
                    Precision::F32 => _ = packed.floats.pack_right(factor),
                    Precision::Bf16 => packed.floats.pack_right_bf16(factor),
                    Precision::Int16 => packed.integers.pack_right(factor),
                }
                for (strip, out) in strips.iter().zip(block.chunks_mut(ROWS)) {
                    let rows = out.iter_mut().map(|row| &mut **row);
                    match precision {
                        Precision::Int16 => {
                            strip.integers.multiply(&packed.integers, rows, start > 0);
                        }
                        _ => strip.floats.multiply(&packed.floats, rows, start > 0),
                    }
                    if let (0, Some(bias)) = (start, bias) {
                        let bias = &bias[own.clone()];
                        vectorized(
                            #[inline(always)]
                            || {
                                for row in out {
                                    add_to(row, bias);
                                }
                            },
                        );
                    }
                }
            });
        });
    }
    spare().push(buffers);
    output
}

fn block_width(columns: usize, precision: Precision) -> usize {
    let Some(widest) = Panels::bf16_columns().filter(|_| precision == Precision::Bf16) else {
        return COLUMNS;
    };
    let blocks = columns.div_ceil(widest).next_multiple_of(rayon::current_num_threads());
    columns.div_ceil(blocks).next_multiple_of(COLUMNS / 2)
}

#[inline(always)]
pub fn add_to(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// Adds up rows of equal length in order, so that the result does not depend on who computed them.
pub fn total<'a>(rows: impl IntoIterator<Item = &'a [f32]>, length: usize) -> Vec<f32> {
    let mut sums = vec![0.0; length];
    rows.into_iter().for_each(|row| add_to(&mut sums, row));
    sums
}
