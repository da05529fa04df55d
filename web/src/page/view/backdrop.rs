//! The draft once more, behind the text box, with its highlights.

use std::sync::Arc;

use eyelevel_core::report::{Piece, pieces};
use leptos::prelude::*;

use crate::page::draft::Block;
use crate::page::listing::{Entry, cleared};
use crate::page::state::AppState;

#[component]
pub fn Backdrop(app: AppState) -> impl IntoView {
    view! {
        <div class="backdrop" aria-hidden="true" translate="no" node_ref=app.backdrop>
            <For
                each=move || app.draft.read().blocks.clone()
                key=|block| block.version
                children=move |block| paragraph(block, app)
            />
            // A last line that is empty has no height without something on it.
            {move || format!("{}\u{200B}", app.draft.read().tail)}
        </div>
    }
}

/// Each is a box of its own, so that a keystroke lays out one paragraph and not the whole draft.
fn paragraph(block: Arc<Block>, app: AppState) -> impl IntoView {
    let [scored, rewritten, marked] = [(); 3].map(|()| block.clone());
    let score = move || scored.verdict.get().map(|verdict| verdict.paragraph.score.to_string());
    let is_cleared = move || {
        rewritten.last_flagged.is_some()
            && !rewritten.shown().is_some_and(|verdict| app.visibility.get().flags(&verdict))
            && !cleared(&rewritten, &app.visibility.get(), app.reviews).is_empty()
    };
    let words = move || match marked.shown().filter(|verdict| verdict.paragraph.flagged) {
        Some(verdict) => {
            let visibility = app.visibility.get();
            let mut entries = Entry::all_of(&marked, &verdict, &visibility);
            entries.retain(|it| {
                visibility.filter.shows(it.finding()) && !it.is_dismissed(app.reviews)
            });
            highlighted(&marked.text, &entries, app).into_any()
        }
        None => marked.text.to_string().into_any(),
    };
    // An empty text node is rendered as a space, which would shift the line.
    let [lead, trail] = [&block.lead, &block.trail].map(|it| (!it.is_empty()).then(|| it.clone()));
    view! {
        <div data-score=score class:inline=block.is_inline class:cleared=is_cleared>{lead}{words}{trail}</div>
    }
}

fn highlighted(text: &str, entries: &[Entry], app: AppState) -> Vec<AnyView> {
    let findings: Vec<_> = entries.iter().map(Entry::finding).collect();
    let nest = |Piece { text, marks, .. }| {
        marks.into_iter().fold(text.into_any(), |inner, (index, classes): (usize, String)| {
            let id = entries[index].id;
            let is_selected = move || app.selected.get() == Some(id);
            view! { <mark class=classes class:selected=is_selected>{inner}</mark> }.into_any()
        })
    };
    pieces(text, &findings).into_iter().map(nest).collect()
}
