//! The Leptos page.

mod app;
mod backend;
mod bench;
mod download;
mod draft;
mod editor;
mod findings;
mod pool;
mod status;
mod worker;

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};

/// A draft of our own, for a first look and for the benchmark.
const SAMPLE: &str = include_str!("../../static/sample.txt");

/// Puts the editor in the document's body, or the benchmark if the address has `?bench`.
pub fn mount() {
    console_error_panic_hook::set_once();
    if query("bench").is_some() {
        mount_to_body(bench::Bench);
    } else {
        mount_to_body(app::App);
    }
}

/// A parameter of the page's address.
fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

fn set_on_body(attribute: &str, value: &str) {
    if let Some(body) = document().body() {
        // It fails only for a name that is not valid.
        let _ = body.set_attribute(attribute, value);
    }
}

/// What a JavaScript exception says.
fn describe(exception: JsValue) -> String {
    match exception.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => exception.as_string().unwrap_or_else(|| "the browser gave no reason".into()),
    }
}
