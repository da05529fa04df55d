//! Turns a paragraph's scores into findings in the writer's own text.

use crate::report::{Finding, Paragraph};
use crate::text::{Canonical, quoted_chars};
use crate::{Category, Scores, Sensitivity, Thresholds};

/// The verdict on a paragraph, with offsets from its own start.
///
/// `canonical` is made from `original`, and `scores` are the calibrated ones for its words.
pub fn judge(
    original: &str,
    canonical: &Canonical,
    scores: &Scores,
    thresholds: &Thresholds,
    sensitivity: Sensitivity,
) -> Paragraph {
    let chars: Vec<char> = original.chars().collect();
    let quoted = quoted_chars(original);
    let highlights = thresholds.highlights(scores, sensitivity);
    let words: Vec<_> = canonical
        .words()
        .iter()
        .zip(&highlights)
        .map(|(word, marks)| (&word.original_chars, marks, quoted[word.original_chars.start]))
        .collect();

    let mut findings = Vec::new();
    for category in Category::ALL {
        // A run also ends at a quotation mark, so that a finding is all the source's or all the writer's.
        for run in words.chunk_by(|(_, a, a_quoted), (_, b, b_quoted)| {
            a[category] == b[category] && a_quoted == b_quoted
        }) {
            let ((first, marks, quoted), (last, ..)) = (run[0], run[run.len() - 1]);
            if marks[category] {
                findings.push(Finding {
                    category,
                    start: first.start,
                    end: last.end,
                    text: chars[first.start..last.end].iter().collect(),
                    score: scores.categories[category],
                    quoted,
                });
            }
        }
    }
    findings.sort_by_key(|finding| (finding.start, finding.category));

    Paragraph {
        start: 0,
        end: chars.len(),
        text: original.into(),
        score: scores.pcl,
        flagged: thresholds.flags(scores, sensitivity),
        categories: scores.categories,
        findings,
    }
}
