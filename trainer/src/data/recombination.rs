//! New rows from the sentences of labelled ones, so that neither length nor company decides a verdict.

use std::ops::Range;

use anyhow::{Result, ensure};
use eyelevel_core::PerCategory;
use eyelevel_core::text::Sentence;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::data::corpus::{Grade, Graded, GradedWord, Labels, Row};

/// So that three pieces mostly fit in one window.
const LONGEST_PIECE: usize = 40;
const LONGEST_FRAGMENT: usize = 5;
/// Of the rows of whole sentences. The rest are plain, or any change of subject would be a sign.
const SHARE_AT_FAULT: f64 = 0.5;

/// A recipe's `recombine`: how many rows to make of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recombine {
    /// Sentences among plain ones from elsewhere.
    pub buried: u16,
    /// Sentences without their paragraph.
    pub alone: u16,
    /// A few words of a plain paragraph.
    pub fragments: u16,
}

/// Whole sentences of a row, or a few of its words.
#[derive(Clone)]
pub struct Piece<'a> {
    row: &'a Row,
    words: Range<usize>,
    bytes: Range<usize>,
}

impl<'a> Piece<'a> {
    /// From the first sentence at fault to the last, if the row says which they are and they are short.
    pub fn at_fault(row: &'a Row) -> Option<Self> {
        let mut sentences = row.text.sentences();
        sentences.retain(|it| row.labels.is_pcl() && row.labels.marks_any(it.words.clone()));
        let (first, last) = sentences.first().zip(sentences.last())?;
        let words = first.words.start..last.words.end;
        let bytes = first.canonical_bytes.start..last.canonical_bytes.end;
        (words.len() <= LONGEST_PIECE).then_some(Self { row, words, bytes })
    }

    /// The same, but one by one where sentences have grades of their own.
    fn faults(row: &'a Row) -> Vec<Self> {
        match row.labels.graded {
            Some(_) => {
                Self::sentences(row).filter(|it| it.is_graded_as(|it| it > Grade(0.0))).collect()
            }
            None => Vec::from_iter(Self::at_fault(row)),
        }
    }

    /// Each short, finished sentence that nobody found fault with. Those beside a fault are the hardest.
    pub fn plain(row: &'a Row) -> impl Iterator<Item = Self> {
        Self::sentences(row).filter(|it| {
            (row.labels.level == 0 || it.is_graded_as(|it| it == Grade(0.0)))
                && it.text().ends_with(['.', '?', '!'])
        })
    }

    fn sentences(row: &'a Row) -> impl Iterator<Item = Self> {
        let piece = move |it: Sentence| Self { row, words: it.words, bytes: it.canonical_bytes };
        row.text.sentences().into_iter().map(piece).filter(|it| it.words.len() <= LONGEST_PIECE)
    }

    fn is_graded_as(&self, holds: fn(Grade) -> bool) -> bool {
        self.words
            .clone()
            .all(|at| self.row.labels.graded_word(at).is_some_and(|it| holds(it.grade)))
    }

    pub fn text(&self) -> &'a str {
        self.row.text.text()[self.bytes.clone()].trim()
    }

    fn fragment(&self, rng: &mut impl Rng) -> Self {
        let start = rng.random_range(self.words.clone());
        let end = self.words.end.min(start + rng.random_range(1..=LONGEST_FRAGMENT));
        let all = self.row.text.words();
        let bytes = all[start].canonical_bytes.start..all[end - 1].canonical_bytes.end;
        Self { row: self.row, words: start..end, bytes }
    }

    /// A row of these pieces with their labels. None in the rare case that joining them changes their words.
    fn join(pieces: &[&Self]) -> Option<Row> {
        let mut labels = Labels::default();
        let knows_key_words = pieces.iter().any(|piece| !piece.row.labels.key_words.is_empty());
        let mut graded = Vec::<GradedWord>::new();
        for Self { row, words, .. } in pieces {
            if row.labels.graded.is_none() {
                labels.level = labels.level.max(row.labels.level);
            }
            for word in words.clone() {
                graded.push(row.labels.graded_word(word).unwrap_or_default());
                let marks = row.labels.words.get(word).copied().unwrap_or_default();
                labels.categories = PerCategory::from_fn(|it| labels.categories[it] || marks[it]);
                labels.words.push(marks);
                labels
                    .key_words
                    .extend(knows_key_words.then(|| row.labels.key_words.get(word) == Some(&true)));
            }
        }
        let grade = Grade(graded.iter().map(|word| word.grade.0).fold(0.0, f32::max));
        if grade > Grade(0.0) {
            labels = labels.with_grade(Graded { grade, words: graded });
        }
        let text = Vec::from_iter(pieces.iter().map(|piece| piece.text())).join(" ");
        let row = Row::new(String::new(), &text, labels);
        (row.text.words().len() == row.labels.words.len()).then_some(row)
    }
}

impl Recombine {
    /// `rows` must have labels of their own. The same ones give the same result.
    pub fn rows(self, rows: &[&Row], seed: u64) -> Result<Vec<Row>> {
        let at_fault: Vec<_> = rows.iter().flat_map(|row| Piece::faults(row)).collect();
        let plain: Vec<_> = rows.iter().flat_map(|row| Piece::plain(row)).collect();
        ensure!(
            !at_fault.is_empty() && !plain.is_empty(),
            "`recombine` needs short plain sentences, and short patronizing ones with spans; label some, or leave it out"
        );
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut among = |neighbours: usize| {
            let kind = if rng.random_bool(SHARE_AT_FAULT) { &at_fault } else { &plain };
            let mut pieces: Vec<_> =
                (0..neighbours).filter_map(|_| plain.choose(&mut rng)).collect();
            pieces.insert(rng.random_range(0..=pieces.len()), kind.choose(&mut rng)?);
            Piece::join(&pieces)
        };
        let buried = (0..self.buried).map(|count| 2 + usize::from(count % 2));
        let alone = (0..self.alone).map(|_| 0);
        let mut made: Vec<_> = buried.chain(alone).filter_map(&mut among).collect();
        for _ in 0..self.fragments {
            made.extend(
                plain.choose(&mut rng).and_then(|it| Piece::join(&[&it.fragment(&mut rng)])),
            );
        }
        Ok(made)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graded_sentence_keeps_its_own_grade_in_new_company() {
        let faults = r#"[{"start": 14, "end": 30, "categories": ["compassion"], "key_words": []},
            {"start": 31, "end": 44, "grade": 3, "categories": ["metaphor"], "key_words": []}]"#;
        let mut row =
            Row::new("1".into(), "Doors opened. Pity poor souls. We must help.", Labels::default());
        row.labels = Labels::of_grade(
            &row.text,
            Grade(7.0),
            &serde_json::from_str::<Vec<_>>(faults).unwrap(),
        )
        .unwrap();
        let made = Recombine { buried: 30, ..Recombine::default() }.rows(&[&row], 1).unwrap();
        for (word, grade) in [("Pity", Some(Grade(7.0))), ("help", Some(Grade(3.0)))] {
            let (with, without): (Vec<_>, Vec<_>) =
                made.iter().partition(|it| it.text.text().contains(word));
            assert!(!with.is_empty() && with.iter().all(|it| it.labels.grade() == grade));
            assert!(
                without
                    .iter()
                    .all(|it| it.labels.grade() != grade && it.text.text().contains("Doors"))
            );
        }
    }

    #[test]
    fn labels_follow_their_words_and_plain_rows_are_made_in_the_same_way() {
        let (pity, none) = (PerCategory([true; 7]), PerCategory::default());
        let labels = Labels {
            level: 3,
            words: vec![none, none, pity, pity, pity],
            key_words: vec![false, false, false, true, false],
            ..Labels::default()
        };
        let at_fault = Row::new("1".into(), "Doors opened. Pity poor souls.", labels);
        let plain = Row::new("2".into(), "Buses run late. Shops close.", Labels::default());
        let unsure = Row::new("3".into(), "Perhaps so.", Labels { level: 1, ..Labels::default() });
        let counts = Recombine { buried: 40, alone: 20, fragments: 10 };

        assert!(counts.rows(&[&plain, &unsure], 1).is_err());
        let made = counts.rows(&[&at_fault, &plain, &unsure], 1).unwrap();
        assert_eq!(made.len(), 70);
        for Row { text, labels, .. } in &made {
            assert!(!text.text().contains("Doors") && !text.text().contains("Perhaps"));
            assert_eq!(labels.is_pcl(), text.text().contains("Pity"));
            assert_eq!(labels.categories, if labels.is_pcl() { pity } else { none });
            for (at, word) in text.words().iter().enumerate() {
                let word = &text.text()[word.canonical_bytes.clone()];
                assert_eq!(labels.words[at] == pity, "Pity poor souls".contains(word));
                assert_eq!(labels.key_words.get(at) == Some(&true), word == "poor");
            }
        }
        let buried_at_fault = made[..40].iter().filter(|row| row.labels.is_pcl()).count();
        assert!((12..=28).contains(&buried_at_fault), "{buried_at_fault}");
        assert!(made[..40].iter().all(|row| row.text.sentences().len() >= 3));
        assert!(made[60..].iter().all(|row| !row.labels.is_pcl() && row.text.words().len() <= 3));
    }
}
