//! One finding: a line when closed, and the advice when open.

use eyelevel_core::Advice;
use leptos::prelude::*;

use crate::page::browser::find;
use crate::page::listing::{Entry, EntryId};
use crate::page::state::AppState;
use crate::page::stored::Decision;

pub fn card(entry: &Entry, app: AppState) -> impl IntoView + use<> {
    let (id, finding) = (entry.id, entry.finding());
    let (slug, key, shown) = (finding.category.slug(), entry.key().to_owned(), entry.clone());
    let is_open = Memo::new(move |_| app.selected.get() == Some(id));
    let is_confirmed = Memo::new(move |_| app.reviews.decision(&key) == Some(Decision::Confirmed));
    let toggle = move |_| {
        if is_open.get_untracked() { app.selected.set(None) } else { _ = app.reveal(id) }
    };
    view! {
        <li class=format!("finding {slug}") class:open=is_open data-category=slug>
            <button aria-expanded=move || is_open.get().to_string() on:click=toggle>
                <span class="title">
                    <strong class="sample">{finding.category.advice().title}</strong>
                    {finding.quoted.then(|| view! { <span class="tag">"A source’s words"</span> })}
                    <span class="tag" hidden=move || !is_confirmed.get()>"Confirmed"</span>
                </span>
                <q>{finding.text.clone()}</q>
                <span class="question">{finding.question()}</span>
            </button>
            {move || is_open.get().then(|| details(&shown, is_confirmed, app))}
        </li>
    }
}

fn details(entry: &Entry, is_confirmed: Memo<bool>, app: AppState) -> AnyView {
    let (id, finding) = (entry.id, entry.finding());
    let advice = finding.category.advice();
    let help = if finding.quoted {
        view! { <p>{Advice::QUOTED_FRAMING}</p> }.into_any()
    } else {
        view! {
            <dl>
                <dt>"Before"</dt><dd>{advice.before}</dd>
                <dt>"After"</dt><dd>{advice.after}</dd>
            </dl>
        }
        .into_any()
    };
    let go_to_words = move |_| {
        app.reveal(id);
        let _ = app.text_box.get_untracked().map(|it| it.focus());
    };
    let confirm = move |_| match app.entry(id) {
        Some(entry) if is_confirmed.get_untracked() => app.reviews.withdraw(entry.key()),
        Some(entry) => app.decide(&entry, Decision::Confirmed),
        None => {}
    };
    let is_alone =
        move || app.listing.read().open.iter().filter(|it| it.id.block == id.block).count() < 2;
    view! {
        <div class="advice">
            <p>{format!("{} {}", advice.pattern, advice.why)}</p>
            {help}
            <p class="quiet">{entry.verdict.paragraph.certainty()}" Further reading: "<cite>{advice.source}</cite>"."</p>
            <div class="buttons">
                <button on:click=go_to_words>"Go to the words"</button>
                <button aria-pressed=move || is_confirmed.get().to_string() on:click=confirm>"Confirm"</button>
                <button on:click=move |_| dismiss(app, id, false)>"Dismiss"</button>
                <button hidden=is_alone on:click=move |_| dismiss(app, id, true)>"Dismiss the paragraph"</button>
            </div>
        </div>
    }
    .into_any()
}

/// Moves on to the next finding.
fn dismiss(app: AppState, id: EntryId, whole_paragraph: bool) {
    let open = app.listing.read_untracked().open.clone();
    let goes = |entry: &&Entry| entry.id == id || (whole_paragraph && entry.id.block == id.block);
    open.iter().filter(goes).for_each(|entry| app.decide(entry, Decision::Dismissed));
    app.notices.speak("Dismissed. It can be restored at the end of the list.");
    app.selected.set(None);
    let later = open.iter().skip_while(|entry| entry.id != id);
    later.map(|entry| entry.id).find_map(|id| app.reveal(id));
    focus_open_card();
}

/// For when the button that had the focus is about to go.
pub fn focus_open_card() {
    request_animation_frame(|| {
        let _ = find(".finding.open > button").or_else(|| find("#findings")).map(|it| it.focus());
    });
}
