//! Which of the model's findings the writer sees.

use std::sync::Arc;

use eyelevel_core::report::Finding;
use eyelevel_core::review::Filter;
use eyelevel_core::{Category, PerCategory};
use leptos::prelude::*;

use super::draft::{Block, Draft, Verdict};
use super::stored::{Decision, Reviews};

/// The sensitivity and the filters.
#[derive(Clone, Copy, PartialEq)]
pub struct Visibility {
    pub threshold: f32,
    pub filter: Filter,
}

impl Visibility {
    pub fn flags(&self, verdict: &Verdict) -> bool {
        verdict.paragraph.flagged && verdict.paragraph.score >= self.threshold
    }
}

/// Stays the same while the finding's paragraph is edited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EntryId {
    pub block: u32,
    category: Category,
    /// Among the paragraph's findings of that category.
    ordinal: usize,
}

/// A finding in the draft.
#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: EntryId,
    pub verdict: Arc<Verdict>,
    /// Among the verdict's findings.
    pub index: usize,
}

impl Entry {
    /// Those of one paragraph, whatever the filters and the writer's decisions.
    pub fn all_of(block: &Block, verdict: &Arc<Verdict>, visibility: &Visibility) -> Vec<Self> {
        let mut seen = PerCategory::<usize>::default();
        let entry = |(index, &Finding { category, .. }): (usize, &Finding)| {
            seen[category] += 1;
            let id = EntryId { block: block.id, category, ordinal: seen[category] };
            Self { id, verdict: verdict.clone(), index }
        };
        let findings =
            if visibility.flags(verdict) { &verdict.paragraph.findings[..] } else { &[] };
        findings.iter().enumerate().map(entry).collect()
    }

    pub fn finding(&self) -> &Finding {
        &self.verdict.paragraph.findings[self.index]
    }

    pub fn key(&self) -> &str {
        &self.verdict.keys[self.index]
    }

    pub fn is_dismissed(&self, reviews: Reviews) -> bool {
        reviews.decision(self.key()) == Some(Decision::Dismissed)
    }
}

/// The findings of a paragraph's earlier wording whose categories are gone from its present one.
pub fn cleared(block: &Block, visibility: &Visibility, reviews: Reviews) -> Vec<Entry> {
    let (Some(earlier), Some(verdict)) = (&block.last_flagged, untrack(|| block.shown())) else {
        return Vec::new();
    };
    // A carried verdict has dropped what the edit touched, which does not yet mean that it is gone.
    if block.verdict.read_untracked().is_none() && visibility.flags(&verdict) {
        return Vec::new();
    }
    let present = Entry::all_of(block, &verdict, visibility);
    let mut entries = Entry::all_of(block, earlier, visibility);
    entries.retain(|entry| {
        visibility.filter.shows(entry.finding())
            && !entry.is_dismissed(reviews)
            && present.iter().all(|other| other.id.category != entry.id.category)
    });
    entries
}

#[derive(Clone, Default, PartialEq)]
pub struct Listing {
    /// In reading order, as are the others.
    pub open: Vec<Entry>,
    pub dismissed: Vec<Entry>,
    pub cleared: Vec<Entry>,
    /// Of the findings that are not dismissed, filtered out or not.
    pub counts: PerCategory<usize>,
    pub quoted: usize,
    /// Whether every paragraph has its own verdict.
    pub is_complete: bool,
}

impl Listing {
    /// It does not watch each paragraph's verdict, which would slow typing in a long draft.
    pub fn new(draft: &Draft, visibility: &Visibility, reviews: Reviews) -> Self {
        let mut listing = Self { is_complete: true, ..Self::default() };
        for block in &draft.blocks {
            listing.is_complete &= block.verdict.read_untracked().is_some();
            listing.cleared.extend(cleared(block, visibility, reviews));
            let Some(verdict) = untrack(|| block.shown()) else { continue };
            for entry in Entry::all_of(block, &verdict, visibility) {
                if entry.is_dismissed(reviews) {
                    listing.dismissed.push(entry);
                    continue;
                }
                listing.counts[entry.id.category] += 1;
                listing.quoted += usize::from(entry.finding().quoted);
                if visibility.filter.shows(entry.finding()) {
                    listing.open.push(entry);
                }
            }
        }
        listing
    }

    pub fn filtered_out(&self) -> usize {
        self.counts.0.iter().sum::<usize>() - self.open.len()
    }
}
