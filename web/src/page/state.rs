//! The editor's state, and what a writer can do to it.

use std::ops::Range;

use eyelevel_core::PerCategory;
use eyelevel_core::review::Filter;
use eyelevel_core::text::Utf16Offset;
use leptos::html::{Div, Textarea};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::browser::{bring_into_view, confirm, find, is_narrow};
use super::draft::Draft;
use super::listing::{Entry, EntryId, Listing, Visibility};
use super::model::{Pool, Signals};
use super::notices::{Notices, Topic};
use super::reader;
use super::stored::{Decision, DraftStore, Preferences, Review, Reviews, STORAGE_NOTICE};

#[derive(Clone, Copy)]
pub struct AppState {
    pub store: DraftStore,
    pub draft: Memo<Draft>,
    pub pool: StoredValue<Pool, LocalStorage>,
    pub model: Signals,
    pub preferences: RwSignal<Preferences>,
    /// Categories that are filtered out. They are not stored, so none stays forgotten.
    pub hidden: RwSignal<PerCategory<bool>>,
    pub reviews: Reviews,
    pub visibility: Memo<Visibility>,
    pub listing: Memo<Listing>,
    pub selected: RwSignal<Option<EntryId>>,
    pub notices: Notices,
    pub text_box: NodeRef<Textarea>,
    pub backdrop: NodeRef<Div>,
}

impl AppState {
    pub fn open() -> Self {
        let (notices, backdrop) = (Notices::default(), NodeRef::new());
        let pool = Pool::start(move || first_visible(backdrop).unwrap_or(0));
        let (store, model, reviews) = (DraftStore::load(notices), pool.signals, Reviews::load());
        let (preferences, hidden) = (RwSignal::new(Preferences::load()), RwSignal::default());
        let visibility = Memo::new(move |_| {
            let Preferences { sensitivity, hide_quoted, .. } = preferences.get();
            let threshold =
                model.manifest.get().map_or(1.0, |it| it.thresholds.pcl.at(sensitivity));
            Visibility { threshold, filter: Filter::new(hidden.get(), hide_quoted) }
        });
        let draft = Memo::new(move |previous| {
            let visibility = visibility.get_untracked();
            Draft::new(&store.text.read(), previous, |verdict| visibility.flags(verdict))
        });
        let listing = Memo::new(move |_| {
            model.scored.track();
            Listing::new(&draft.read(), &visibility.get(), reviews)
        });
        let pool = StoredValue::new_local(pool);
        Effect::new(move || pool.read_value().set_draft(&draft.read()));
        let (selected, text_box) = (RwSignal::new(None), NodeRef::new());
        Self {
            store,
            draft,
            pool,
            model,
            preferences,
            hidden,
            reviews,
            visibility,
            listing,
            selected,
            notices,
            text_box,
            backdrop,
        }
    }

    pub fn prefer(self, change: impl FnOnce(&mut Preferences)) {
        self.preferences.update(change);
        self.preferences.get_untracked().save();
    }

    /// Puts another draft in the box. The present one stays saved, or else the writer is asked.
    pub fn change_draft(self, change: impl FnOnce(DraftStore)) {
        if self.store.save().is_ok()
            || confirm("The draft in the box could not be saved. Replace it?")
        {
            // Emptied first, so that the new draft does not pass for a rewrite of the old.
            self.store.text.set(String::new());
            self.draft.with_untracked(|_| ());
            change(self.store);
            self.fill_text_box();
        }
    }

    /// Only for a change of draft. Setting the value at any other time would break undo and input methods.
    pub fn fill_text_box(self) {
        let Some(text_box) = self.text_box.get_untracked() else { return };
        text_box.set_value(&self.store.text.read_untracked());
        let _ = text_box.set_selection_range(0, 0);
        // The box turns every line end into LF.
        if *self.store.text.read_untracked() != text_box.value() {
            self.store.edit(text_box.value());
        }
        self.selected.set(None);
    }

    pub fn open_file(self, file: File) {
        spawn_local(async move {
            match reader::read(&file).await {
                Ok(text) => {
                    self.notices.set(Topic::Outcome, None);
                    self.change_draft(|store| store.begin(text));
                    self.notices.speak(format!("Opened {}.", file.name()));
                }
                Err(reason) => self.notices.show(Topic::Outcome, reason),
            }
        });
    }

    /// A finding as it now stands.
    pub fn entry(self, id: EntryId) -> Option<Entry> {
        self.listing.read_untracked().open.iter().find(|entry| entry.id == id).cloned()
    }

    pub fn decide(self, entry: &Entry, decision: Decision) {
        let review = Review::new(decision, &entry.verdict, entry.index);
        if self.reviews.set(entry.key(), review).is_err() {
            self.notices.show(Topic::Storage, STORAGE_NOTICE);
        }
    }

    /// Where a finding stands in the text box.
    fn range_of(self, entry: &Entry) -> Option<Range<Utf16Offset>> {
        let draft = self.draft.read_untracked();
        let index = draft.blocks.iter().position(|block| block.id == entry.id.block)?;
        let place = |offset| draft.start_of(index) + draft.blocks[index].place_of(offset);
        let Range { start, end } = entry.finding().chars();
        Some(place(start)..place(end))
    }

    fn caret(self) -> Option<Utf16Offset> {
        Some(Utf16Offset(self.text_box.get_untracked()?.selection_start().ok()?? as usize))
    }

    /// Opens the card of the shortest finding that the caret is in.
    pub fn select_at_caret(self) -> Option<()> {
        let (caret, listing) = (self.caret()?, self.listing.read_untracked());
        let around = listing.open.iter().filter_map(|entry| {
            let range = self.range_of(entry).filter(|it| (it.start..=it.end).contains(&caret))?;
            Some((
                Some(entry.id) != self.selected.get_untracked(),
                range.end.0 - range.start.0,
                entry.id,
            ))
        });
        let chosen = around.min_by_key(|&(is_other, length, _)| (is_other, length)).map(|it| it.2);
        if chosen != self.selected.get_untracked() {
            self.selected.set(chosen);
            request_animation_frame(|| {
                find(".finding.open").iter().for_each(|it| bring_into_view(it))
            });
        }
        Some(())
    }

    /// Opens a finding's card, selects its words and scrolls to both.
    pub fn reveal(self, id: EntryId) -> Option<()> {
        let range = self.range_of(&self.entry(id)?)?;
        self.text_box
            .get_untracked()?
            .set_selection_range(range.start.0 as u32, range.end.0 as u32)
            .ok()?;
        self.selected.set(Some(id));
        request_animation_frame(|| {
            let shown = [".finding.open", ".backdrop .selected"].into_iter().filter_map(find);
            shown.for_each(|element| bring_into_view(&element));
        });
        Some(())
    }

    /// Goes to the next or the previous finding, from the selected one or else from the caret.
    pub fn step(self, forward: bool) -> Option<()> {
        let open = self.listing.read_untracked().open.clone();
        let selected = self.selected.get_untracked();
        let (previous, next) = match open.iter().position(|entry| Some(entry.id) == selected) {
            Some(index) => (index, index + 1),
            None => {
                let caret = self.caret()?;
                let before =
                    |entry: &Entry| self.range_of(entry).is_some_and(|it| it.start < caret);
                let passed = open.partition_point(before);
                (passed, passed)
            }
        };
        let index = if forward { next } else { (previous + open.len()).checked_sub(1)? };
        let index = index.checked_rem(open.len())?;
        let finding = open[index].finding();
        self.notices.speak(format!(
            "{} of {}. {}: {}. {}",
            index + 1,
            open.len(),
            finding.category.advice().title,
            finding.text,
            finding.question()
        ));
        self.reveal(open[index].id)
    }

    pub fn edit(self, text: String) {
        self.store.edit(text);
        // There the open card lies over the draft.
        if self.selected.get_untracked().is_some() && is_narrow() {
            self.selected.set(None);
        }
    }
}

fn first_visible(backdrop: NodeRef<Div>) -> Option<usize> {
    let blocks = backdrop.get_untracked()?.children();
    let (mut low, mut high) = (0, blocks.length());
    while low < high {
        let middle = low.midpoint(high);
        if blocks.item(middle)?.get_bounding_client_rect().bottom() < 0.0 {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Some(low as usize)
}
