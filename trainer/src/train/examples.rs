//! Corpus rows as the network's inputs and targets.

use anyhow::Result;
use eyelevel_core::network::PARAGRAPH_OUTPUTS;
use eyelevel_core::{Architecture, PerCategory, Tokenizer, Window};
use serde::Serialize;

use crate::corpus::Row;
use crate::features;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Example {
    pub ids: Vec<u32>,
    pub is_pcl: bool,
    /// PCL, and then each category.
    pub targets: [f32; PARAGRAPH_OUTPUTS],
    /// For each id. Punctuation and special tokens belong to no word, and have none.
    /// Nor has any token of a row without spans.
    pub token_targets: Vec<Option<PerCategory<bool>>>,
    /// Left out of a run's hash, since logarithms differ in their last digit between machines.
    #[serde(skip)]
    pub features: Vec<f32>,
}

/// One example for each row that has words.
pub fn examples(
    rows: &[Row],
    tokenizer: &Tokenizer,
    architecture: &Architecture,
    label_targets: [f32; 5],
) -> Result<Vec<Example>> {
    let mut examples = Vec::with_capacity(rows.len());
    for Row { text, labels, .. } in rows {
        let marked = |window: &Window| {
            window
                .words
                .iter()
                .flatten()
                .filter(|&&word| {
                    labels.words.get(word).is_some_and(|marks| marks.0.contains(&true))
                })
                .count()
        };
        // The labels are about the whole paragraph, and truest of the window with the most marked words.
        let Some(window) = tokenizer.windows(text)?.into_iter().rev().max_by_key(marked) else {
            continue;
        };
        examples.push(Example {
            token_targets: window
                .words
                .iter()
                .map(|word| labels.words.get((*word)?).copied())
                .collect(),
            ids: window.ids,
            features: features::for_network(architecture, std::slice::from_ref(text)),
            is_pcl: labels.is_pcl(),
            targets: std::array::from_fn(|output| match output {
                0 => label_targets[usize::from(labels.grade)],
                _ => labels.categories.0[output - 1].into(),
            }),
        });
    }
    Ok(examples)
}

#[cfg(test)]
mod tests {
    use eyelevel_core::Pooling;

    use super::*;
    use crate::corpus::Labels;

    #[test]
    fn a_row_without_spans_keeps_its_labels_and_has_no_token_targets() {
        let files = crate::encoder::load("tiny-bert", &crate::reference::folder()).unwrap();
        let architecture = Architecture::new(files.pretrained.config, Pooling::Mean, 32).unwrap();
        let tokenizer = Tokenizer::new(&files.tokenizer_json, &architecture).unwrap();
        let marks = PerCategory([true, false, false, false, false, false, true]);
        let rows = [vec![marks; 2], Vec::new()].map(|words| {
            Row::new("1".into(), "Poor souls.", Labels { grade: 3, categories: marks, words })
        });

        let found =
            examples(&rows, &tokenizer, &architecture, [0.0, 0.25, 0.5, 0.75, 1.0]).unwrap();
        assert_eq!(found[0].token_targets, [None, Some(marks), Some(marks), None, None]);
        assert_eq!(found[1].token_targets, [None; 5]);
        assert_eq!(found[1].targets, [0.75, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    }
}
