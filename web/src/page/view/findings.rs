//! The panel beside the draft.

use leptos::prelude::*;

use super::card::{card, focus_open_card};
use super::filters::Filters;
use crate::page::listing::Entry;
use crate::page::state::AppState;
use crate::page::wording::counted;

#[component]
pub fn Findings(app: AppState) -> impl IntoView {
    let listing = app.listing;
    let count = Memo::new(move |_| listing.read().open.len());
    let heading = move || match count.get() {
        0 => "Findings".into(),
        count => counted(count, "finding"),
    };
    let remark = Memo::new(move |_| {
        let listing = listing.read();
        match (listing.filtered_out(), listing.open.len()) {
            (hidden @ 1.., _) => format!("{} hidden by your filters.", counted(hidden, "finding")),
            (0, 1..) => String::new(),
            _ if !listing.is_complete || app.draft.read().blocks.is_empty() => {
                "Passages worth a second look will be listed here.".into()
            }
            _ => format!(
                "Nothing {}stood out to the model. That does not make the draft fine: it misses things, so trust your own reading too.",
                if listing.dismissed.is_empty() { "" } else { "else " }
            ),
        }
    });
    // A card is drawn again when anything that it shows has changed.
    let shown = |entry: &Entry| {
        let (finding, certainty) = (entry.finding(), entry.verdict.paragraph.certainty());
        (entry.id, entry.key().to_owned(), finding.text.clone(), finding.quoted, certainty)
    };
    let cleared = |entry: Entry| {
        let finding = entry.finding();
        view! {
            <li>
                <strong>"Cleared by your rewrite: "</strong>{finding.category.advice().title}
                <s>{finding.text.clone()}</s>
            </li>
        }
    };
    let dismissed = move |entry: Entry| {
        let (title, words) =
            (entry.finding().category.advice().title, entry.finding().text.clone());
        let restore = move |_| {
            app.reviews.withdraw(entry.key());
            app.notices.speak("Restored.");
            app.reveal(entry.id);
            focus_open_card();
        };
        view! { <li><span>{title}<q>{words}</q></span><button on:click=restore>"Restore"</button></li> }
    };
    let step = move |forward, label, sign| {
        view! {
            <button aria-label=label title=if forward { "Next (F8)" } else { "Previous (Shift+F8)" }
                disabled=move || count.get() == 0 on:click=move |_| _ = app.step(forward)>{sign}</button>
        }
    };

    view! {
        <aside aria-label="Findings">
            <div class="heading">
                <h2 id="findings" tabindex="-1">{heading}</h2>
                {step(false, "Previous finding", "↑")}
                {step(true, "Next finding", "↓")}
            </div>
            <Filters app />
            <div class="list">
                <p class="quiet">{remark}</p>
                <ul class="cleared">
                    <For each=move || listing.read().cleared.clone() key=shown children=cleared />
                </ul>
                <ul>
                    <For each=move || listing.read().open.clone() key=shown children=move |it| card(&it, app) />
                </ul>
                <details class="dismissed" hidden=move || listing.read().dismissed.is_empty()>
                    <summary>{move || format!("Dismissed ({})", listing.read().dismissed.len())}</summary>
                    <ul><For each=move || listing.read().dismissed.clone() key=shown children=dismissed /></ul>
                </details>
            </div>
        </aside>
    }
}
