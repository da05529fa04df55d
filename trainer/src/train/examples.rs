//! Corpus rows as the network's inputs and targets.

use anyhow::Result;
use eyelevel_core::network::PARAGRAPH_OUTPUTS;
use eyelevel_core::{PerCategory, Tokenizer, Window};
use serde::Serialize;

use crate::corpus::Row;

#[derive(Clone, Debug, Serialize)]
pub struct Example {
    pub ids: Vec<u32>,
    pub is_pcl: bool,
    /// PCL, and then each category.
    pub targets: [f32; PARAGRAPH_OUTPUTS],
    /// For each id. Punctuation and special tokens belong to no word, and have none.
    pub token_targets: Vec<Option<PerCategory<bool>>>,
}

/// One example for each row that has words.
pub fn examples(
    rows: &[Row],
    tokenizer: &Tokenizer,
    label_targets: [f32; 5],
) -> Result<Vec<Example>> {
    let mut examples = Vec::with_capacity(rows.len());
    for Row { text, labels, .. } in rows {
        let marked = |window: &Window| {
            window
                .words
                .iter()
                .flatten()
                .filter(|&&word| labels.words[word].0.contains(&true))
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
                .map(|word| word.map(|word| labels.words[word]))
                .collect(),
            ids: window.ids,
            is_pcl: labels.is_pcl(),
            targets: std::array::from_fn(|output| match output {
                0 => label_targets[usize::from(labels.grade)],
                _ => labels.categories.0[output - 1].into(),
            }),
        });
    }
    Ok(examples)
}
