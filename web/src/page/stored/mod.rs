//! What the page keeps in the browser's storage. docs/formats.md describes it.

mod drafts;
mod preferences;
mod reviews;

pub use drafts::{DraftStore, SavedDraft};
use leptos::prelude::window;
pub use preferences::Preferences;
pub use reviews::{Decision, Review, Reviews};
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

const FORMAT: u32 = 1;
const PREFIX: &str = "eyelevel:";
/// Set for a moment, so that other tabs do not put back what is about to be erased.
const ERASING: &str = "eyelevel:erasing";

pub const STORAGE_NOTICE: &str = "This browser’s storage is full or blocked, so your work is not being saved. Checking goes on. Keep a copy of the draft before you close this tab.";

/// The storage is full, or the browser does not allow it.
pub struct Refused;

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}

fn read_raw(key: &str) -> Option<String> {
    local()?.get_item(key).ok()?
}

/// What a later release wrote is passed over, and left as it is.
fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    eyelevel_core::from_versioned_json("stored data", json.as_bytes(), FORMAT).ok()
}

/// Returns the JSON that it wrote.
fn write(key: &str, value: &impl Serialize) -> Result<String, Refused> {
    let fields = serde_json::to_string(value).map_err(|_| Refused)?;
    let json = format!("{{\"format\":{FORMAT},{}", &fields[1..]);
    local().ok_or(Refused)?.set_item(key, &json).map_err(|_| Refused)?;
    Ok(json)
}

fn remove(key: &str) {
    // Storage that cannot be reached holds nothing.
    let _ = local().map(|storage| storage.remove_item(key));
}

fn keys(prefix: &str) -> Vec<String> {
    let Some(storage) = local() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(prefix)).collect()
}

/// The values under `prefix`, each with the rest of its key.
fn read_all<T: DeserializeOwned>(prefix: &str) -> impl Iterator<Item = (String, T)> {
    let entry = |key: String| Some((key[prefix.len()..].to_owned(), parse(&read_raw(&key)?)?));
    keys(prefix).into_iter().filter_map(entry)
}

/// Leaves alone what other pages of the same origin keep.
pub fn erase() {
    let _ = local().map(|storage| storage.set_item(ERASING, "1"));
    keys(PREFIX).iter().for_each(|key| remove(key));
    let _ = session().map(|storage| storage.remove_item(drafts::TAB));
}
