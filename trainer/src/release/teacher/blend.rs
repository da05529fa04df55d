//! The weighted mean of some members' saved scores.

use anyhow::Result;
use eyelevel_core::{PerCategory, Scores};

use super::Teacher;
use crate::data::corpus::{Part, Row};
use crate::data::metrics::average_precision;
use crate::training::recipe::Outputs;

/// Finer weights than sixths would only fit the validation paragraphs' noise.
const MOST_PICKS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Weighting {
    /// The plain mean, as in the papers
    Equal,
    /// The members and weights with the best validation average precision, as `distill` takes them
    Validation,
}

pub struct Blend {
    /// Each with its weight, which is never 0.
    members: Vec<(Teacher, usize)>,
}

impl Blend {
    pub fn new(members: Vec<Teacher>, weighting: Weighting, validation: &[Row]) -> Result<Self> {
        let mut weights = vec![1; members.len()];
        if weighting == Weighting::Validation {
            // A member without a verdict cannot be judged by it, and stays.
            let judged: Vec<_> =
                (0..members.len()).filter(|&at| members[at].outputs().pcl).collect();
            let verdicts = |&at: &usize| {
                let scores = members[at].scores_of(Part::Validation, validation)?;
                Ok(scores.iter().map(|scores| scores.pcl).collect())
            };
            let verdicts = judged.iter().map(verdicts).collect::<Result<Vec<_>>>()?;
            let truth: Vec<_> = validation.iter().map(|row| row.labels.is_pcl()).collect();
            for (at, weight) in judged.into_iter().zip(forward_selection(&verdicts, &truth)) {
                weights[at] = weight;
            }
        }
        let members = members.into_iter().zip(weights).filter(|(_, weight)| *weight > 0).collect();
        Ok(Self { members })
    }

    pub fn members(&self) -> impl Iterator<Item = &Teacher> {
        self.members.iter().map(|(member, _)| member)
    }

    pub fn any(&self, has: impl Fn(Outputs) -> bool) -> bool {
        self.members().any(|member| has(member.outputs()))
    }

    /// Such as `2 × first + second`.
    pub fn name(&self) -> String {
        let name = |(member, weight): &(Teacher, usize)| match weight {
            1 => member.record().member.clone(),
            _ => format!("{weight} × {}", member.record().member),
        };
        self.members.iter().map(name).collect::<Vec<_>>().join(" + ")
    }

    /// The weighted mean for each row of a part.
    pub fn scores_of(&self, part: Part, rows: &[Row]) -> Result<Vec<Scores>> {
        let by_member: Vec<_> =
            self.members().map(|it| it.scores_of(part, rows)).collect::<Result<_>>()?;
        let of_row = |(at, row)| self.mean(row, by_member.iter().map(|scores| Some(scores[at])));
        Ok(rows.iter().enumerate().map(of_row).collect())
    }

    /// The same for any text, over the members that have scored it. None if none has.
    pub fn of_any_text(&self) -> Result<impl Fn(&Row) -> Option<Scores>> {
        let by_member: Vec<_> = self.members().map(Teacher::texts).collect::<Result<_>>()?;
        Ok(move |row: &Row| {
            let found: Vec<_> = by_member.iter().map(|texts| texts.of(row)).collect();
            found.iter().any(Option::is_some).then(|| self.mean(row, found.into_iter()))
        })
    }

    /// Each output's mean over the members that have it. Word scores too low to be saved count as 0.
    fn mean<'a>(&self, row: &Row, by_member: impl Iterator<Item = Option<&'a Scores>>) -> Scores {
        let present = self.members.iter().zip(by_member);
        let present: Vec<_> = present
            .filter_map(|((member, weight), scores)| {
                Some((*weight as f32, member.outputs(), scores?))
            })
            .collect();
        let mean = |score: &dyn Fn(Outputs, &Scores) -> Option<f32>| {
            let known = present
                .iter()
                .filter_map(|(weight, outputs, scores)| Some((weight, score(*outputs, scores)?)));
            let weights: f32 = known.clone().map(|(weight, _)| weight).sum();
            known.map(|(weight, score)| weight * score).sum::<f32>() / weights.max(1.0)
        };
        let word = |word: usize| {
            PerCategory::from_fn(|category| {
                mean(&|outputs, scores| {
                    outputs.words.then(|| scores.words.get(word).map_or(0.0, |word| word[category]))
                })
            })
        };
        let words = 0..row.text.words().len();
        let mut blended = Scores::new(
            mean(&|outputs, scores| outputs.pcl.then_some(scores.pcl)),
            PerCategory::from_fn(|category| {
                mean(&|outputs, scores| {
                    outputs.categories[category].then_some(scores.categories[category])
                })
            }),
            words.clone().map(word).collect(),
        );
        if present.iter().any(|(.., scores)| !scores.key_words.is_empty()) {
            blended.key_words =
                words.map(|word| mean(&|_, it| it.key_words.get(word).copied())).collect();
        }
        blended
    }
}

/// Adds the member that helps most, again and again, and returns each one's count in the best sum.
fn forward_selection(members: &[Vec<f32>], truth: &[bool]) -> Vec<usize> {
    let merit = |counts: &[usize]| {
        let sum = |row: usize| {
            members.iter().zip(counts).map(|(scores, &n)| n as f32 * scores[row]).sum()
        };
        average_precision(
            &truth.iter().enumerate().map(|(row, &actual)| (sum(row), actual)).collect::<Vec<_>>(),
        )
    };
    let mut counts = vec![0; members.len()];
    let mut best = (f64::MIN, counts.clone());
    for _ in 0..MOST_PICKS {
        let with_another = (0..members.len()).rev().map(|member| {
            let mut counts = counts.clone();
            counts[member] += 1;
            (merit(&counts), counts)
        });
        let Some(next) = with_another.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        counts = next.1.clone();
        if next.0 > best.0 {
            best = next;
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_that_mend_each_other_are_kept_and_one_that_drags_is_not() {
        let truth = [true, true, false, false];
        let members =
            [[0.0, 0.0, 1.0, 1.0], [0.9, 0.3, 0.4, 0.1], [0.3, 0.9, 0.1, 0.4]].map(Vec::from);
        assert_eq!(forward_selection(&members, &truth), [0, 1, 1]);
        assert_eq!(forward_selection(&members[..2], &truth), [0, 1]);
    }
}
