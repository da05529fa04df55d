//! The drafts that this browser keeps.

use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::dialog::Closer;
use crate::page::browser::{confirm, find};
use crate::page::desk::Desk;
use crate::page::stored::{SavedDraft, Shelf};

pub fn drafts(desk: Desk, closer: Closer) -> AnyView {
    let _ = desk.shelf.save();
    let saved = RwSignal::new(Shelf::list());
    let row = move |(id, SavedDraft { text, saved: time }): (String, SavedDraft)| {
        let title: String =
            text.trim().lines().next().unwrap_or_default().chars().take(70).collect();
        let time = Date::new(&(time as f64).into()).to_locale_string("en-GB", &JsValue::UNDEFINED);
        let is_open = desk.shelf.is_open(&id);
        let note = format!("{}{}", if is_open { "Open now. " } else { "" }, String::from(time));
        let (opened, name) = (id.clone(), title.clone());
        let open = move |_| {
            closer.close();
            desk.change_draft(|shelf| shelf.switch_to(opened.clone()));
        };
        let delete = move |_| {
            if !confirm(&format!("Delete “{name}” from this browser?")) {
                return;
            }
            Shelf::delete(&id);
            if is_open {
                desk.shelf.close();
                desk.fill_text_box();
            }
            saved.set(Shelf::list());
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
        closer.close();
        desk.change_draft(|shelf| shelf.begin(String::new()));
        let _ = desk.text_box.get_untracked().map(|it| it.focus());
    };
    view! {
        <p>"Drafts are saved as you write, in this browser only. Opening a file begins a new one."</p>
        <ul class="drafts">{move || saved.get().into_iter().map(row).collect_view()}</ul>
        <button on:click=begin>"New draft"</button>
    }
    .into_any()
}
