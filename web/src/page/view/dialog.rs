//! A modal dialog with a heading, whatever it holds.

use leptos::html;
use leptos::prelude::*;

/// Lets a dialog's contents close it.
#[derive(Clone, Copy, Default)]
pub struct DialogHandle(NodeRef<html::Dialog>);

impl DialogHandle {
    pub fn close(self) {
        self.0.get_untracked().iter().for_each(|dialog| dialog.close());
    }
}

/// It opens when it gets a `title`.
pub fn dialog(
    handle: DialogHandle,
    title: Signal<Option<&'static str>>,
    on_close: impl Fn() + 'static,
    contents: impl IntoView,
) -> impl IntoView {
    Effect::new(move || {
        if title.get().is_some() {
            let _ = handle.0.get_untracked().map(|dialog| dialog.show_modal());
        }
    });
    view! {
        <dialog aria-labelledby="dialog-title" node_ref=handle.0 on:close=move |_| on_close()>
            <div class="heading">
                <h2 id="dialog-title">{move || title.get()}</h2>
                <button on:click=move |_| handle.close()>"Close"</button>
            </div>
            {contents}
        </dialog>
    }
}
