//! Linear layers and the GELU between two of them.

use burn_core::tensor::Tensor;
use eyelevel_core::network::Linear;
use eyelevel_kernels::{GROUPS, ROUNDER, SPAN, gelu_with_slope, vectorized};
use rayon::prelude::*;

use super::buffer::Buffer;
use super::graph::{Input, record};
use super::product::{product, total};
use crate::system::device::Host;
use crate::training::engine::rounded::{LEAST_STEP, STEPS};
use crate::training::recipe::Precision;

/// Numbers in one thread's piece of an elementwise pass.
pub const PIECE: usize = 1 << 14;

pub fn linear<B: Host>(
    input: Tensor<2>,
    layer: &Linear<Tensor<2>>,
    precision: Precision,
) -> Tensor<2> {
    let inputs = [Input::<B>::new(&input), Input::new(&layer.weight), Input::new(&layer.bias)];
    record(inputs, |[input, weight, bias]| {
        let output = product(input.view(), weight.view().transposed(), Some(&bias), precision);
        (output, move |gradient: Buffer<B>, needed: [bool; 3]| {
            let (of_output, input, weight) = (gradient.view(), input.view(), weight.view());
            // Side by side, so that a thread which would wait for one can work on the other.
            let (of_input, (of_weight, of_bias)) = rayon::join(
                || needed[0].then(|| product(of_output, weight, None, precision)),
                || {
                    let of_bias = needed[2].then(|| column_sums(&gradient));
                    (
                        needed[1].then(|| product(of_output.transposed(), input, None, precision)),
                        of_bias,
                    )
                },
            );
            [of_input, of_weight, of_bias]
        })
    })
}

/// As [`composed`](crate::training::engine::rounded::composed).
pub fn round<B: Host>(input: Tensor<2>) -> Tensor<2> {
    let inputs = [Input::<B>::new(&input)];
    drop(input);
    record(inputs, |[mut values]| {
        values.par_chunks_mut(PIECE).for_each(|piece| {
            vectorized(
                #[inline(always)]
                || {
                    for span in piece.as_chunks_mut().0 {
                        round_span(span);
                    }
                },
            );
        });
        (values, |gradient, _| [Some(gradient)])
    })
}

#[inline(always)]
fn round_span(span: &mut [f32; SPAN]) {
    let (rows, mut largest) = (span.as_chunks_mut::<GROUPS>().0, [0.0; GROUPS]);
    for row in &*rows {
        for group in 0..GROUPS {
            largest[group] = row[group].abs().max(largest[group]);
        }
    }
    let steps = largest.map(|largest| largest / STEPS + LEAST_STEP);
    for row in rows {
        for group in 0..GROUPS {
            row[group] = (row[group] / steps[group] + ROUNDER - ROUNDER) * steps[group];
        }
    }
}

fn column_sums<B: Host>(matrix: &Buffer<B>) -> Buffer<B> {
    let columns = matrix.dims()[1];
    let partial: Vec<_> =
        matrix.par_chunks(64 * columns).map(|rows| total(rows.chunks(columns), columns)).collect();
    Buffer::from_values(&total(partial.iter().map(Vec::as_slice), columns), [columns])
}

pub fn gelu<B: Host>(input: Tensor<2>) -> Tensor<2> {
    let inputs = [Input::<B>::new(&input)];
    // With no other owner, the input's memory can hold the slopes.
    drop(input);
    record(inputs, |[mut slopes]| {
        let mut output = Buffer::allocate(slopes.shape());
        output.par_chunks_mut(PIECE).zip(slopes.par_chunks_mut(PIECE)).for_each(
            |(output, slopes)| {
                vectorized(
                    #[inline(always)]
                    || {
                        for (output, slope) in output.iter_mut().zip(slopes) {
                            (*output, *slope) = gelu_with_slope(*slope);
                        }
                    },
                );
            },
        );
        (output, move |mut gradient: Buffer<B>, _| {
            gradient.par_chunks_mut(PIECE).zip(slopes.par_chunks(PIECE)).for_each(
                |(gradient, slopes)| {
                    gradient
                        .iter_mut()
                        .zip(slopes)
                        .for_each(|(gradient, slope)| *gradient *= slope);
                },
            );
            [Some(gradient)]
        })
    })
}
