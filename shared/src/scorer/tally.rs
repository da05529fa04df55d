//! Joins the outputs for a paragraph's windows.

use crate::network::PARAGRAPH_OUTPUTS;
use crate::text::Canonical;
use crate::{Category, PerCategory, Scores, Window, sigmoid};

/// A paragraph's scores while its windows come in.
pub struct Tally {
    scores: Scores,
    tokens_of_word: Vec<u32>,
}

impl Tally {
    pub fn new(paragraph: &Canonical) -> Self {
        let words = paragraph.words().len();
        Self {
            scores: Scores::new(0.0, PerCategory::default(), vec![PerCategory::default(); words]),
            tokens_of_word: vec![0; words],
        }
    }

    pub fn add(
        &mut self,
        window: &Window,
        paragraph: &[f32; PARAGRAPH_OUTPUTS],
        tokens: &[[f32; Category::COUNT]],
    ) {
        let highest = std::iter::once(&mut self.scores.pcl).chain(&mut self.scores.categories.0);
        for (score, &logit) in highest.zip(paragraph) {
            *score = score.max(sigmoid(logit));
        }
        for (word, logits) in window.words.iter().zip(tokens) {
            let Some(word) = *word else { continue };
            self.tokens_of_word[word] += 1;
            for (sum, &logit) in self.scores.words[word].0.iter_mut().zip(logits) {
                *sum += sigmoid(logit);
            }
        }
    }

    pub fn finish(mut self) -> Scores {
        for (word, tokens) in self.scores.words.iter_mut().zip(self.tokens_of_word) {
            word.0.iter_mut().for_each(|sum| *sum /= tokens.max(1) as f32);
        }
        self.scores
    }
}
