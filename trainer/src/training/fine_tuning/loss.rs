//! Binary cross-entropy over the three outputs.

use burn_core::tensor::activation::log_sigmoid;
use burn_core::tensor::{Tensor, TensorData};
use eyelevel_core::Category;
use eyelevel_core::network::{Logits, PARAGRAPH_OUTPUTS};

use super::examples::Example;
use crate::training::recipe::Settings;

/// The weight of each single term, such that a batch's loss is the weighted sum of three means.
pub struct Loss {
    paragraph: [f32; PARAGRAPH_OUTPUTS],
    token: f32,
    /// How much more a miss costs than a false alarm, in each category.
    boosts: [f32; Category::COUNT],
}

impl Loss {
    pub fn for_batch(batch: &[&Example], settings: &Settings) -> Self {
        let tokens = batch.iter().flat_map(|example| &example.token_targets).flatten().count();
        let learned = settings.outputs().categories.0;
        let categories = learned.iter().filter(|&&learned| learned).count();
        Self {
            paragraph: std::array::from_fn(|output| match output {
                0 => settings.pcl_weight / batch.len() as f32,
                _ if learned[output - 1] => {
                    settings.category_weight / (batch.len() * categories) as f32
                }
                _ => 0.0,
            }),
            boosts: settings.category_boosts.unwrap_or([1.0; Category::COUNT]),
            token: settings.span_weight / (tokens.max(1) * Category::COUNT) as f32,
        }
    }

    /// The share of the batch's loss that falls to `examples`, whose outputs are `logits`.
    pub fn of(&self, logits: Logits, examples: &[&Example]) -> Tensor<1> {
        let paragraph_terms = examples.iter().flat_map(|example| {
            let boosts = [1.0].into_iter().chain(self.boosts);
            let mut weights = self.paragraph;
            if example.categories_unknown {
                weights[1..].fill(0.0);
            }
            example.targets.into_iter().zip(weights).zip(boosts).map(boosted)
        });
        let token_terms =
            examples.iter().flat_map(|example| &example.token_targets).flat_map(|targets| {
                let weight = if targets.is_some() { self.token } else { 0.0 };
                targets
                    .unwrap_or_default()
                    .0
                    .map(|target| (target, weight))
                    .into_iter()
                    .zip(self.boosts)
                    .map(boosted)
            });
        cross_entropy(logits.paragraphs, paragraph_terms)
            + cross_entropy(logits.tokens, token_terms)
    }
}

/// The target and weight whose cross-entropy has its positive part multiplied by `boost`.
fn boosted(((target, weight), boost): ((f32, f32), f32)) -> (f32, f32) {
    let mass = 1.0 + (boost - 1.0) * target;
    (boost * target / mass, weight * mass)
}

/// `terms` has a target and a weight for each logit.
fn cross_entropy(logits: Tensor<2>, terms: impl Iterator<Item = (f32, f32)>) -> Tensor<1> {
    let (misses, weights): (Vec<f32>, Vec<f32>) =
        terms.map(|(target, weight)| (1.0 - target, weight)).unzip();
    let [misses, weights] = [misses, weights].map(|values| {
        Tensor::<2>::from_data(TensorData::new(values, logits.dims()), &logits.device())
    });
    ((misses * logits.clone() - log_sigmoid(logits)) * weights).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_boost_multiplies_the_positive_part_alone() {
        let (target, weight) = boosted(((0.25, 2.0), 5.0));
        assert_eq!([weight * target, weight * (1.0 - target)], [2.0 * 5.0 * 0.25, 2.0 * 0.75]);
    }
}
