//! AdamW as PyTorch defines it, with clipping by the global norm.
//!
//! Burn's own optimizer clips each tensor alone, and keys its state by ids that no file of ours holds.

use std::collections::BTreeMap;

use burn_core::tensor::Tensor;

use super::parameters::{Parameter, Parameters};
use crate::training::engine::{AdamStep, Engine};

const BETAS: [f64; 2] = [0.9, 0.999];
const EPSILON: f64 = 1e-8;

/// Flat tensors by parameter name.
pub type Gradients = BTreeMap<String, Tensor<1>>;

/// The running means of each parameter's gradient and of its square.
pub type Moments = BTreeMap<String, [Tensor<1>; 2]>;

/// What one update of all parameters has in common.
pub struct Update {
    /// Counted from 0.
    pub step: usize,
    /// Of each parameter's peak rate.
    pub rate_share: f64,
    pub weight_decay: f64,
    /// Multiplies every gradient, to clip it.
    pub gradient_scale: f64,
}

impl Update {
    pub fn apply(
        &self,
        engine: &dyn Engine,
        parameters: &mut Parameters,
        moments: &mut Moments,
        gradients: Gradients,
    ) {
        for (name, gradient) in gradients {
            // Taken out of their maps, so that the engine can update them in place.
            let Some(parameter) = parameters.by_name.remove(&name) else { continue };
            let [mean, square] = moments
                .remove(&name)
                .unwrap_or_else(|| [gradient.zeros_like(), gradient.zeros_like()]);
            let [values, mean, square] = engine.adam(
                self.for_parameter(&parameter),
                [parameter.values, mean, square],
                gradient,
            );
            parameters.by_name.insert(name.clone(), Parameter { values, ..parameter });
            moments.insert(name, [mean, square]);
        }
    }

    fn for_parameter(&self, parameter: &Parameter) -> AdamStep {
        let [mean_bias, square_bias] = BETAS.map(|beta| 1.0 - beta.powf((self.step + 1) as f64));
        let rate = parameter.rate.unwrap_or(0.0) * self.rate_share;
        // Biases and gains are not decayed.
        let decay = if parameter.shape.len() > 1 { self.weight_decay } else { 0.0 };
        AdamStep {
            betas: BETAS.map(|beta| beta as f32),
            gains: [
                (1.0 - BETAS[0]) * self.gradient_scale,
                (1.0 - BETAS[1]) * self.gradient_scale.powi(2),
            ]
            .map(|gain| gain as f32),
            kept: (1.0 - rate * decay) as f32,
            rate: (rate * square_bias.sqrt() / mean_bias) as f32,
            epsilon: (EPSILON * square_bias.sqrt()) as f32,
        }
    }
}
