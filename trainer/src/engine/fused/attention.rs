//! Attention over sequences without padding, a thread to a sequence.
//!
//! The backward pass computes the shares again, which costs less than keeping them.

use std::ops::Range;

use burn::tensor::Tensor;
use eyelevel_core::cpu::{Head, Scratch, View, dot, vectorized};
use rayon::prelude::*;

use super::buffer::{Buffer, Host};
use super::dropout::Mask;
use super::graph::{Input, record};

pub fn attention<B: Host>(
    projected: Tensor<2>,
    sequences: Vec<Range<usize>>,
    heads: usize,
    mask: Mask,
) -> Tensor<2> {
    record([Input::<B>::new(&projected)], |[projected]| {
        let mut output = Buffer::<B>::allocate([projected.dims()[0], projected.dims()[1] / 3]);
        let all = projected.view();
        by_sequence(&mut output, &sequences, |rows, output| {
            let (mut scratch, mut shares) = (Scratch::default(), Vec::new());
            for index in 0..heads {
                let head = Head::new(all.rows(rows.clone()), index, heads);
                head.shares(&mut scratch, &mut shares);
                drop_shares(mask.part(rows.start * heads + index), &mut shares);
                head.mix(&mut scratch, &shares, output);
            }
        });
        (output, move |gradient: Buffer<B>, _| {
            let mut of_projected = Buffer::allocate(projected.shape());
            let (all, gradient) = (projected.view(), gradient.view());
            by_sequence(&mut of_projected, &sequences, |rows, output| {
                let mut workspace = Workspace::default();
                for index in 0..heads {
                    let head = Head::new(all.rows(rows.clone()), index, heads);
                    let gradient = gradient.rows(rows.clone()).columns(head.columns.clone());
                    workspace.backward(
                        &head,
                        gradient,
                        mask.part(rows.start * heads + index),
                        output,
                    );
                }
            });
            [Some(of_projected)]
        })
    })
}

/// Hands each sequence its rows of `output`, and zeroes the rows that are padding.
fn by_sequence<B: Host>(
    output: &mut Buffer<B>,
    sequences: &[Range<usize>],
    work: impl Fn(&Range<usize>, &mut [f32]) + Sync,
) {
    let width = output.dims()[1];
    let (mut rest, mut next_row, mut parts) = (&mut output[..], 0, Vec::new());
    for rows in sequences {
        let (padding, tail) = rest.split_at_mut((rows.start - next_row) * width);
        let (own, tail) = tail.split_at_mut(rows.len() * width);
        padding.fill(0.0);
        parts.push((rows, own));
        (rest, next_row) = (tail, rows.end);
    }
    rest.fill(0.0);
    parts.into_par_iter().with_max_len(1).for_each(|(rows, own)| work(rows, own));
}

fn drop_shares(mask: Mask, shares: &mut [f32]) {
    vectorized(
        #[inline(always)]
        || mask.apply(shares),
    );
}

#[derive(Default)]
struct Workspace {
    scratch: Scratch,
    shares: Vec<f32>,
    /// The shares after dropout, then their gradient, then the scores' gradient.
    square: Vec<f32>,
}

impl Workspace {
    /// Writes the gradients of a head's queries, keys and values into the sequence's `output`.
    fn backward(&mut self, head: &Head, gradient: View, mask: Mask, output: &mut [f32]) {
        let Self { scratch, shares, square } = self;
        let tokens = gradient.shape()[0];
        let width = output.len() / tokens / 3;
        let mut write = |scratch: &mut Scratch, part: usize, left: View, right: View| {
            let rows = output
                .chunks_mut(3 * width)
                .map(|row| &mut row[part * width..][head.columns.clone()]);
            scratch.multiply(left, right, rows);
        };

        head.shares(scratch, shares);
        square.clone_from(shares);
        drop_shares(mask, square);
        write(scratch, 2, View::new(square, tokens).transposed(), gradient);

        scratch.multiply(gradient, head.values.transposed(), square.chunks_mut(tokens));
        drop_shares(mask, square);
        let scale = head.scale();
        vectorized(
            #[inline(always)]
            || {
                for (row, shares) in square.chunks_mut(tokens).zip(shares.chunks(tokens)) {
                    let mean = dot(row, shares);
                    row.iter_mut()
                        .zip(shares)
                        .for_each(|(value, share)| *value = scale * share * (*value - mean));
                }
            },
        );
        write(scratch, 0, View::new(square, tokens), head.keys);
        write(scratch, 1, View::new(square, tokens).transposed(), head.queries);
    }
}
