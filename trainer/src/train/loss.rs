//! Binary cross-entropy over the three outputs.

use burn::tensor::activation::log_sigmoid;
use burn::tensor::{Tensor, TensorData};
use eyelevel_core::Category;
use eyelevel_core::network::{Logits, PARAGRAPH_OUTPUTS};

use super::examples::Example;
use crate::recipe::Settings;

/// The weight of each single term, such that a batch's loss is the weighted sum of three means.
pub struct Loss {
    paragraph: [f32; PARAGRAPH_OUTPUTS],
    token: f32,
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
            token: settings.span_weight / (tokens.max(1) * Category::COUNT) as f32,
        }
    }

    /// The share of the batch's loss that falls to `examples`, whose outputs are `logits`.
    pub fn of(&self, logits: Logits, examples: &[&Example]) -> Tensor<1> {
        let paragraph_terms =
            examples.iter().flat_map(|example| example.targets.into_iter().zip(self.paragraph));
        let token_terms =
            examples.iter().flat_map(|example| &example.token_targets).flat_map(|targets| {
                let weight = if targets.is_some() { self.token } else { 0.0 };
                targets.unwrap_or_default().0.map(|target| (f32::from(target), weight))
            });
        cross_entropy(logits.paragraphs, paragraph_terms)
            + cross_entropy(logits.tokens, token_terms)
    }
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
