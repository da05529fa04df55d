//! Which findings a writer wants to see.

use crate::PerCategory;
use crate::report::{Finding, Paragraph};

/// Leaves findings out by category, or for being a source's words. The default shows all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// The categories to leave out.
    pub hidden: PerCategory<bool>,
    /// Whether to leave out findings in quotations.
    pub hide_quoted: bool,
}

impl Filter {
    /// Gathers the two choices.
    pub fn new(hidden: PerCategory<bool>, hide_quoted: bool) -> Self {
        Self { hidden, hide_quoted }
    }

    /// Whether the finding passes.
    pub fn shows(self, finding: &Finding) -> bool {
        !(self.hidden[finding.category] || (self.hide_quoted && finding.quoted))
    }

    /// The paragraph with only the findings that pass. Without any, it is no longer flagged.
    #[must_use]
    pub fn apply(self, mut paragraph: Paragraph) -> Paragraph {
        paragraph.findings.retain(|finding| self.shows(finding));
        paragraph.flagged = !paragraph.findings.is_empty();
        paragraph
    }
}
