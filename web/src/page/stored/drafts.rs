//! Saves the draft as it is written, without ever writing over another tab's.

use std::time::Duration;

use js_sys::{Date, Math};
use leptos::ev;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ERASING, Refused, STORAGE_NOTICE};
use crate::page::notices::{Notices, Topic};

const PREFIX: &str = "eyelevel:draft:";
/// In the tab's own storage: the id of its draft.
pub(super) const TAB: &str = "eyelevel:tab";
/// The most typing that a crash can cost.
const DELAY: Duration = Duration::from_millis(400);

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedDraft {
    pub text: String,
    /// In milliseconds since 1970.
    pub saved: u64,
}

#[derive(Default)]
struct Open {
    id: String,
    /// What this tab last read or wrote there. Anything else is another tab's.
    json: Option<String>,
    is_unsaved: bool,
    is_due: bool,
}

impl Open {
    fn blank() -> Self {
        Self { id: format!("{:x}", (Math::random() * 1e15) as u64), ..Self::default() }
    }

    fn stored(id: String) -> (Self, String) {
        let json = super::read_raw(&format!("{PREFIX}{id}"));
        match json.as_deref().and_then(super::parse::<SavedDraft>) {
            Some(draft) => (Self { id, json, ..Self::default() }, draft.text),
            None => (Self::blank(), String::new()),
        }
    }

    fn key(&self) -> String {
        format!("{PREFIX}{}", self.id)
    }

    fn remember_in_tab(&self) {
        let _ = super::session().map(|storage| storage.set_item(TAB, &self.id));
    }
}

/// The saved drafts, one of which is open in this tab.
#[derive(Clone, Copy)]
pub struct DraftStore {
    pub text: RwSignal<String>,
    open: StoredValue<Open>,
    notices: Notices,
}

impl DraftStore {
    /// Opens the tab's own draft, or in a new tab the latest.
    pub fn load(notices: Notices) -> Self {
        let own = super::session().and_then(|storage| storage.get_item(TAB).ok()?);
        let id = own.or_else(|| Self::list().into_iter().next().map(|(id, _)| id));
        let (open, text) = Open::stored(id.unwrap_or_default());
        if open.json.is_some() {
            open.remember_in_tab();
        }
        let store = Self { text: RwSignal::new(text), open: StoredValue::new(open), notices };

        window_event_listener(ev::pagehide, move |_| drop(store.save()));
        window_event_listener(ev::beforeunload, move |event| {
            if store.save().is_err() {
                event.prevent_default();
            }
        });
        window_event_listener(ev::storage, move |event| match event.key() {
            Some(key) if key == ERASING => store.open.set_value(Open::blank()),
            Some(key) if key == store.open.read_value().key() => {
                store.open.set_value(Open { is_unsaved: true, ..Open::blank() });
                let _ = store.save();
            }
            _ => {}
        });
        store
    }

    /// With their ids, the latest first.
    pub fn list() -> Vec<(String, SavedDraft)> {
        let mut drafts: Vec<(_, SavedDraft)> = super::read_all(PREFIX).collect();
        drafts.sort_unstable_by_key(|(_, draft)| std::cmp::Reverse(draft.saved));
        drafts
    }

    pub fn is_open(self, id: &str) -> bool {
        self.open.read_value().id == id
    }

    pub fn edit(self, text: String) {
        self.text.set(text);
        let mut open = self.open.write_value();
        open.is_unsaved = true;
        if !std::mem::replace(&mut open.is_due, true) {
            set_timeout(move || drop(self.save()), DELAY);
        }
    }

    /// Shows or clears the notice about storage by itself.
    pub fn save(self) -> Result<(), Refused> {
        let mut open = self.open.write_value();
        open.is_due = false;
        if !open.is_unsaved {
            return Ok(());
        }
        if super::read_raw(&open.key()) != open.json {
            *open = Open { is_unsaved: true, ..Open::blank() };
        }
        open.remember_in_tab();
        let draft = SavedDraft { text: self.text.get_untracked(), saved: Date::now() as u64 };
        open.json = if draft.text.trim().is_empty() {
            super::remove(&open.key());
            None
        } else {
            let refused = |_: &Refused| self.notices.show(Topic::Storage, STORAGE_NOTICE);
            Some(super::write(&open.key(), &draft).inspect_err(refused)?)
        };
        open.is_unsaved = false;
        self.notices.set(Topic::Storage, None);
        Ok(())
    }

    /// Leaves the open draft as it was last saved.
    pub fn begin(self, text: String) {
        self.open.set_value(Open::blank());
        self.edit(text);
    }

    pub fn switch_to(self, id: String) {
        let (open, text) = Open::stored(id);
        open.remember_in_tab();
        self.open.set_value(open);
        self.text.set(text);
    }

    pub fn delete(id: &str) {
        super::remove(&format!("{PREFIX}{id}"));
    }

    /// Empties the tab, and stores nothing.
    pub fn close(self) {
        self.open.set_value(Open::blank());
        self.text.set(String::new());
    }
}
