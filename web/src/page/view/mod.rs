//! What the page shows.

mod about;
mod app;
mod backdrop;
mod bench;
mod card;
mod dialog;
mod drafts;
mod editor;
mod export;
mod filters;
mod findings;
mod messages;
mod status;

pub use app::App;
pub use bench::Bench;
