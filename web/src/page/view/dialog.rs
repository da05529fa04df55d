//! The dialog that the tools at the top of the page open.

use leptos::html;
use leptos::prelude::*;

use super::about::about;
use super::drafts::drafts;
use super::export::export;
use crate::page::desk::Desk;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sheet {
    Drafts,
    Export,
    About,
}

impl Sheet {
    pub const ALL: [Self; 3] = [Self::Drafts, Self::Export, Self::About];

    pub fn label(self) -> &'static str {
        match self {
            Self::Drafts => "Drafts",
            Self::Export => "Export",
            Self::About => "About",
        }
    }
}

/// Closes the dialog.
#[derive(Clone, Copy)]
pub struct Closer(NodeRef<html::Dialog>);

impl Closer {
    pub fn close(self) {
        self.0.get_untracked().iter().for_each(|dialog| dialog.close());
    }
}

#[component]
pub fn Dialog(desk: Desk, sheet: RwSignal<Option<Sheet>>) -> impl IntoView {
    let closer = Closer(NodeRef::new());
    Effect::new(move || {
        if sheet.get().is_some() {
            let _ = closer.0.get_untracked().map(|dialog| dialog.show_modal());
        }
    });
    let contents = move || {
        Some(match sheet.get()? {
            Sheet::Drafts => untrack(|| drafts(desk, closer)),
            Sheet::Export => untrack(|| export(desk, closer)),
            Sheet::About => untrack(|| about(desk, closer)),
        })
    };
    view! {
        <dialog aria-labelledby="sheet" node_ref=closer.0 on:close=move |_| sheet.set(None)>
            <div class="heading">
                <h2 id="sheet">{move || sheet.get().map(Sheet::label)}</h2>
                <button on:click=move |_| closer.close()>"Close"</button>
            </div>
            {contents}
        </dialog>
    }
}
