//! The editor view, put together.

use leptos::prelude::*;

use super::SAMPLE;
use super::draft::Draft;
use super::editor::{Editor, EditorHandle};
use super::findings::{Findings, Legend};
use super::pool::Pool;
use super::status::StatusLine;

#[component]
pub fn App() -> impl IntoView {
    let text = RwSignal::new(String::new());
    let draft = Memo::new(move |previous| Draft::new(&text.read(), previous));
    let editor = EditorHandle::default();

    let pool = Pool::start();
    let (signals, retried) = (pool.signals, pool.clone());
    Effect::new(move || pool.set_draft(&draft.read()));

    let show_sample = move |_| {
        editor.fill(SAMPLE);
        text.set(SAMPLE.into());
    };

    view! {
        <header>
            <h1>"Eyelevel"</h1>
            <p>"See where a draft talks down to vulnerable people. Your text never leaves this browser."</p>
        </header>
        <main>
            <div>
                <StatusLine signals on_retry=move || retried.clone().retry()>
                    // Only while the box is empty, so that it cannot replace anyone's work.
                    <button class="action" hidden=move || !text.read().is_empty() on:click=show_sample>
                        "Try a sample draft"
                    </button>
                </StatusLine>
                <Editor handle=editor text draft />
            </div>
            <Findings draft editor />
            <Legend />
        </main>
        <footer>
            <p>"A second reader for English news prose, and no verdict on a writer."</p>
            <p>{signals.about}</p>
        </footer>
    }
}
