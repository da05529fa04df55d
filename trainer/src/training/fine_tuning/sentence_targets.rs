//! What each sentence should score, worked out from the targets of its paragraph and its words.

use std::ops::Range;

use eyelevel_core::network::PARAGRAPH_OUTPUTS;
use eyelevel_core::text::Sentence;
use eyelevel_core::{PerCategory, Scores};
use serde::Serialize;

/// A span that reaches fewer of a sentence's words has probably spilled over from the next.
const TELLING_WORDS: usize = 3;
/// A paragraph with a lower target is clean throughout.
const CLEAN: f32 = 0.1;

#[derive(Clone, Debug, Serialize)]
pub struct SentenceTarget {
    /// The places of its ids.
    pub rows: Range<usize>,
    /// PCL, and then each category. None if nobody has said which sentence is at fault.
    pub targets: Option<[f32; PARAGRAPH_OUTPUTS]>,
    /// For each habit, whether it is the sentence's. Empty if nobody has said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub habits: Vec<bool>,
}

/// The sentence with the strongest words gets the paragraph's targets, and the others their share of them.
pub fn sentence_targets(
    paragraph: &Scores,
    sentences: &[Sentence],
) -> Option<Vec<[f32; PARAGRAPH_OUTPUTS]>> {
    let shares = |score: &dyn Fn(&PerCategory<f32>) -> f32| {
        let strength = |sentence: &Sentence| {
            let mut scores: Vec<_> =
                paragraph.words.get(sentence.words.clone())?.iter().map(score).collect();
            scores.sort_by(|a, b| b.total_cmp(a));
            scores.truncate(TELLING_WORDS);
            Some(scores.iter().sum::<f32>() / scores.len() as f32)
        };
        let strengths: Vec<_> = sentences.iter().map(strength).collect::<Option<_>>()?;
        let strongest = strengths.iter().copied().fold(0.0, f32::max);
        (strongest > 0.0).then(|| Vec::from_iter(strengths.iter().map(|it| it / strongest)))
    };
    let any = shares(&|word| word.0.into_iter().fold(0.0, f32::max));
    let any = any.or_else(|| (paragraph.pcl < CLEAN).then(|| vec![1.0; sentences.len()]))?;
    let by_category = PerCategory::from_fn(|category| shares(&|word| word[category]));
    let targets = |at: usize| {
        std::array::from_fn(|output| match output.checked_sub(1) {
            None => paragraph.pcl * any[at],
            Some(it) => paragraph.categories.0[it] * by_category.0[it].as_ref().unwrap_or(&any)[at],
        })
    };
    Some((0..sentences.len()).map(targets).collect())
}

#[cfg(test)]
mod tests {
    use eyelevel_core::text::Canonical;

    use super::*;

    #[test]
    fn each_sentence_gets_its_own_categories_and_unmarked_faults_stay_unplaced() {
        let sentences =
            Canonical::new("One two three. Four five six. Seven eight nine.").sentences();
        let only = |category| PerCategory(std::array::from_fn(|at| f32::from(at == category)));
        let words = [7, 7, 7, 0, 0, 0, 1, 7, 7].map(only).to_vec();
        let targets = |pcl, words| {
            let scores = Scores::new(pcl, PerCategory([pcl, pcl, 0.0, 0.0, 0.0, 0.0, 0.0]), words);
            Some(Vec::from_iter(
                sentence_targets(&scores, &sentences)?.iter().map(|it| [it[0], it[1], it[2]]),
            ))
        };
        assert_eq!(targets(0.75, words).unwrap(), [[0.0; 3], [0.75, 0.75, 0.0], [0.25, 0.0, 0.75]]);
        assert_eq!([targets(0.75, Vec::new()), targets(0.25, vec![only(7); 9])], [None, None]);
        assert_eq!(targets(0.0, Vec::new()).unwrap(), [[0.0; 3]; 3]);
    }
}
