//! The drafts that this browser keeps.

use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::page::browser::{confirm, find};
use crate::page::state::AppState;
use crate::page::stored::{DraftStore, SavedDraft};
use crate::page::view::dialog::DialogHandle;

pub fn drafts(app: AppState, dialog: DialogHandle) -> AnyView {
    let _ = app.store.save();
    let saved = RwSignal::new(DraftStore::list());
    let row = move |(id, SavedDraft { text, saved: time }): (String, SavedDraft)| {
        let title: String =
            text.trim().lines().next().unwrap_or_default().chars().take(70).collect();
        let time = Date::new(&(time as f64).into()).to_locale_string("en-GB", &JsValue::UNDEFINED);
        let is_open = app.store.is_open(&id);
        let note = format!("{}{}", if is_open { "Open now. " } else { "" }, String::from(time));
        let (opened, name) = (id.clone(), title.clone());
        let open = move |_| {
            dialog.close();
            app.change_draft(|store| store.switch_to(opened.clone()));
        };
        let delete = move |_| {
            if !confirm(&format!("Delete “{name}” from this browser?")) {
                return;
            }
            DraftStore::delete(&id);
            if is_open {
                app.store.close();
                app.fill_text_box();
            }
            saved.set(DraftStore::list());
            let _ = find("dialog button").map(|it| it.focus());
        };
        view! {
            <li>
                <button class="draft" on:click=open><span>{title.clone()}</span><span class="quiet">{note}</span></button>
                <button aria-label=format!("Delete {title}") on:click=delete>"Delete"</button>
            </li>
        }
    };
    let begin = move |_| {
        dialog.close();
        app.change_draft(|store| store.begin(String::new()));
        let _ = app.text_box.get_untracked().map(|it| it.focus());
    };
    view! {
        <p>"Drafts are saved as you write, in this browser only. Opening a file begins a new one."</p>
        <ul class="drafts">{move || saved.get().into_iter().map(row).collect_view()}</ul>
        <button on:click=begin>"New draft"</button>
    }
    .into_any()
}
