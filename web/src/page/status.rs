//! What the page is doing, for people and for scripts.

use leptos::prelude::*;

use super::pool::Signals;
use super::set_on_body;

#[derive(Clone, PartialEq)]
pub enum Status {
    Starting,
    Downloading { received: u64, total: u64 },
    Checking { left: usize },
    Ready,
    Failed(String),
}

impl Status {
    /// The body's `data-state`.
    fn slug(&self) -> &'static str {
        match self {
            Self::Starting | Self::Downloading { .. } => "loading",
            Self::Checking { .. } => "checking",
            Self::Ready => "ready",
            Self::Failed(_) => "error",
        }
    }
}

#[component]
pub fn StatusLine(
    signals: Signals,
    on_retry: impl Fn() + 'static,
    children: Children,
) -> impl IntoView {
    let Signals { status, backend, .. } = signals;
    Effect::new(move || set_on_body("data-state", status.read().slug()));
    Effect::new(move || set_on_body("data-backend", backend.get().slug()));

    // Apart from the figures, so that a screen reader is not told of every chunk or keystroke.
    let message = Memo::new(move |_| match status.get() {
        Status::Starting => "Starting the model…".into(),
        Status::Downloading { .. } => "Downloading the model. You can start writing.".into(),
        Status::Checking { .. } | Status::Ready => {
            format!("Running on this device’s {}.", backend.get().label())
        }
        Status::Failed(reason) => {
            format!("Checking has stopped: {reason}. Your draft is still here.")
        }
    });
    let figures = move || {
        match status.get() {
        Status::Downloading { received, total } => Some(
            view! {
                <progress aria-label="Model download" max=total.to_string() value=received.to_string() />
                <span>{format!("{} of {} MB", received / 1_000_000, total.div_ceil(1_000_000))}</span>
            }
            .into_any(),
        ),
        Status::Checking { left: left @ 2.. } => Some(view! { <span>{format!("{left} paragraphs to go…")}</span> }.into_any()),
        _ => None,
    }
    };

    view! {
        <div class="status">
            <span role="status">{message}</span>
            {figures}
            <button class="action" hidden=move || !matches!(*status.read(), Status::Failed(_)) on:click=move |_| on_retry()>
                "Try again"
            </button>
            {children()}
        </div>
    }
}
