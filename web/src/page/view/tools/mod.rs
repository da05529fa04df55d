//! What the buttons at the top of the page open.

mod about;
mod drafts;
mod export;

use leptos::prelude::*;

use super::dialog::{DialogHandle, dialog};
use crate::page::state::AppState;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Drafts,
    Export,
    About,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Drafts, Self::Export, Self::About];

    pub fn label(self) -> &'static str {
        match self {
            Self::Drafts => "Drafts",
            Self::Export => "Export",
            Self::About => "About",
        }
    }
}

#[component]
pub fn ToolDialog(app: AppState, tool: RwSignal<Option<Tool>>) -> impl IntoView {
    let handle = DialogHandle::default();
    let contents = move || {
        Some(match tool.get()? {
            Tool::Drafts => untrack(|| drafts::drafts(app, handle)),
            Tool::Export => untrack(|| export::export(app, handle)),
            Tool::About => untrack(|| about::about(app, handle)),
        })
    };
    dialog(
        handle,
        Signal::derive(move || tool.get().map(Tool::label)),
        move || tool.set(None),
        contents,
    )
}
