//! The findings that the writer has confirmed or dismissed.

use std::collections::BTreeMap;

use eyelevel_core::Category;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::Refused;
use crate::page::draft::Verdict;

/// Each has a key of its own, so that tabs cannot overwrite each other's.
const PREFIX: &str = "eyelevel:review:";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Confirmed,
    Dismissed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Review {
    pub decision: Decision,
    category: Category,
    words: String,
    start: usize,
    /// As it stood at the time.
    paragraph: String,
    /// The keys of all its findings.
    findings: Vec<String>,
}

impl Review {
    pub fn new(decision: Decision, verdict: &Verdict, index: usize) -> Self {
        let finding = &verdict.paragraph.findings[index];
        Self {
            decision,
            category: finding.category,
            words: finding.text.clone(),
            start: finding.start,
            paragraph: verdict.paragraph.text.clone(),
            findings: verdict.keys.clone(),
        }
    }
}

/// A line of the file that `eyelevel train` reads.
#[derive(Serialize)]
pub struct Feedback {
    text: String,
    /// None while some findings are dismissed and the rest are undecided.
    pub label: Option<bool>,
    spans: Vec<Span>,
    dismissed: Vec<Span>,
}

#[derive(Serialize)]
struct Span {
    category: Category,
    text: String,
    start: usize,
}

/// By each finding's key.
#[derive(Clone, Copy)]
pub struct Reviews(RwSignal<BTreeMap<String, Review>>);

impl Reviews {
    pub fn load() -> Self {
        let reviews = RwSignal::new(super::read_all(PREFIX).collect());
        window_event_listener(leptos::ev::storage, move |event| {
            if event.key().is_none_or(|key| key.starts_with(PREFIX)) {
                reviews.set(super::read_all(PREFIX).collect());
            }
        });
        Self(reviews)
    }

    pub fn decision(self, key: &str) -> Option<Decision> {
        self.0.read().get(key).map(|review| review.decision)
    }

    /// It holds for this visit even if it cannot be stored.
    pub fn set(self, key: &str, review: Review) -> Result<(), Refused> {
        let stored = super::write(&format!("{PREFIX}{key}"), &review);
        self.0.write().insert(key.into(), review);
        stored.map(drop)
    }

    pub fn withdraw(self, key: &str) {
        super::remove(&format!("{PREFIX}{key}"));
        self.0.write().remove(key);
    }

    pub fn forget_all(self) {
        self.0.write().clear();
    }

    /// One for each paragraph with a decision, in whichever draft.
    pub fn feedback(self) -> Vec<Feedback> {
        let reviews = self.0.read();
        let is_dismissed =
            |key| reviews.get(key).is_some_and(|it| it.decision == Decision::Dismissed);
        let mut lines = BTreeMap::new();
        for review in reviews.values() {
            let line = lines.entry(&review.paragraph).or_insert_with(|| Feedback {
                text: review.paragraph.clone(),
                label: review.findings.iter().all(is_dismissed).then_some(false),
                spans: Vec::new(),
                dismissed: Vec::new(),
            });
            let span =
                Span { category: review.category, text: review.words.clone(), start: review.start };
            match review.decision {
                Decision::Confirmed => {
                    line.label = Some(true);
                    line.spans.push(span);
                }
                Decision::Dismissed => line.dismissed.push(span),
            }
        }
        lines.into_values().collect()
    }
}
