//! Low-rank adapters: the few tensors that learn beside a frozen encoder, and their sum with it.

use anyhow::{Context, Result, ensure};
use eyelevel_core::network::{Array, Arrays, Part};
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A matrix `name` has its factors in `name.down` and `name.up`.
pub const FACTORS: [&str; 2] = [".down", ".up"];

/// A recipe's `adapter`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adapter {
    pub rank: usize,
    /// The factors' product is multiplied by `alpha / rank`.
    pub alpha: f32,
}

/// Whether a tensor is one that a run with an adapter learns, and so stores.
pub fn is_learned(name: &str) -> bool {
    Part::of(name) == Part::Head || FACTORS.iter().any(|factor| name.ends_with(factor))
}

impl Adapter {
    pub fn scale(self) -> f32 {
        self.alpha / self.rank as f32
    }

    /// Gives each matrix from `first_layer` up its factors. They change nothing until they learn.
    pub fn add_to(self, weights: &mut Arrays, first_layer: usize, rng: &mut impl Rng) {
        let mut factors = Vec::new();
        for (name, array) in &weights.0 {
            if let (Part::Layer(layer), &[outputs, inputs]) = (Part::of(name), &array.shape[..])
                && layer >= first_layer
            {
                let bound = (inputs as f32).sqrt().recip();
                let down =
                    (0..self.rank * inputs).map(|_| rng.random_range(-bound..bound)).collect();
                let arrays = [
                    Array { shape: vec![self.rank, inputs], values: down },
                    Array {
                        shape: vec![outputs, self.rank],
                        values: vec![0.0; outputs * self.rank],
                    },
                ];
                factors.extend(
                    FACTORS.map(|factor| format!("{name}{factor}")).into_iter().zip(arrays),
                );
            }
        }
        weights.0.extend(factors);
    }

    /// The weights of a plain network that computes what the encoder does with the `learned` tensors.
    pub fn merge(self, mut weights: Arrays, mut learned: Arrays) -> Result<Arrays> {
        let adapted: Vec<_> = learned
            .0
            .keys()
            .filter_map(|name| name.strip_suffix(FACTORS[0]))
            .map(String::from)
            .collect();
        for name in adapted {
            let matrix = weights.0.get_mut(&name).filter(|matrix| matrix.shape.len() == 2);
            let Array { shape, values } =
                matrix.with_context(|| format!("the encoder has no matrix `{name}`"))?;
            let down = learned.take(&format!("{name}{}", FACTORS[0]), &[self.rank, shape[1]])?;
            let up = learned.take(&format!("{name}{}", FACTORS[1]), &[shape[0], self.rank])?;
            values.par_chunks_mut(shape[1]).zip(up.par_chunks(self.rank)).for_each(|(row, up)| {
                for (up, down) in up.iter().zip(down.chunks(row.len())) {
                    row.iter_mut()
                        .zip(down)
                        .for_each(|(value, down)| *value += self.scale() * up * down);
                }
            });
        }
        ensure!(
            learned.0.keys().all(|name| Part::of(name) == Part::Head),
            "an adapter lacks one of its two factors"
        );
        weights.0.extend(learned.0);
        Ok(weights)
    }
}
