//! The model's verdict on a paragraph, with a lasting name for each finding.

use eyelevel_core::report::Paragraph;
use eyelevel_core::review::decision_keys;

#[derive(Clone, PartialEq)]
pub struct Verdict {
    /// With the findings of the lowest threshold.
    pub paragraph: Paragraph,
    /// One for each finding.
    pub keys: Vec<String>,
}

impl Verdict {
    pub fn new(paragraph: Paragraph) -> Self {
        Self { keys: decision_keys(&paragraph), paragraph }
    }

    /// The same findings after an edit to the paragraph. One that the edit cuts into is dropped.
    pub fn moved_to(&self, text: &str) -> Self {
        let [old, new] = [&*self.paragraph.text, text].map(|text| text.chars().collect::<Vec<_>>());
        let before = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let after = old[before..].iter().rev().zip(new[before..].iter().rev());
        let edit_end = old.len() - after.take_while(|(a, b)| a == b).count();
        let shifted = |offset: usize| (offset >= edit_end).then(|| offset + new.len() - old.len());

        let mut moved = self.clone();
        (moved.paragraph.text, moved.paragraph.end) = (text.into(), new.len());
        let findings =
            self.paragraph.findings.iter().zip(&self.keys).filter_map(|(finding, key)| {
                let mut finding = finding.clone();
                if finding.start >= before {
                    finding.start = shifted(finding.start)?;
                }
                if finding.end > before {
                    finding.end = shifted(finding.end).filter(|_| finding.end > edit_end)?;
                }
                finding.text = new.get(finding.start..finding.end)?.iter().collect();
                Some((finding, key.clone()))
            });
        (moved.paragraph.findings, moved.keys) = findings.unzip();
        moved
    }
}
