//! The model's verdict on a paragraph, with a lasting name for each finding.

use eyelevel_core::bundle::sha256_hex;
use eyelevel_core::report::{Finding, Paragraph};

#[derive(Clone, PartialEq)]
pub struct Verdict {
    /// With the findings of the keenest sensitivity.
    pub paragraph: Paragraph,
    /// One for each finding.
    pub keys: Vec<String>,
}

impl Verdict {
    pub fn new(paragraph: Paragraph) -> Self {
        let chars: Vec<char> = paragraph.text.chars().collect();
        let keys = paragraph.findings.iter().map(|finding| key(finding, &chars)).collect();
        Self { paragraph, keys }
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

/// Dismissals are stored under this, so it must never change. It is made of the category and the
/// sentence, because an edit to another sentence can move a finding's ends by a word.
fn key(finding: &Finding, paragraph: &[char]) -> String {
    let ends_sentence = |&at: &usize| {
        matches!(paragraph[at], '.' | '!' | '?')
            && !paragraph.get(at + 1).is_some_and(|next| next.is_alphanumeric())
    };
    let middle = finding.start.midpoint(finding.end);
    let start = (0..middle).rfind(ends_sentence).unwrap_or(0);
    let end = (middle..paragraph.len()).find(ends_sentence).unwrap_or(paragraph.len());
    let letters = paragraph[start..end].iter().filter(|char| char.is_alphanumeric());
    let letters: String = letters.map(char::to_ascii_lowercase).collect();
    sha256_hex(format!("{}:{letters}", finding.category.slug()).as_bytes())[..16].into()
}
