//! Small services of the browser.

use std::time::Duration;

use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, Element, HtmlAnchorElement, HtmlElement, ScrollIntoViewOptions,
    ScrollLogicalPosition, Url,
};

/// A parameter of the page's address.
pub fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn set_on_body(attribute: &str, value: &str) {
    if let Some(body) = document().body() {
        // It fails only for a name that is not valid.
        let _ = body.set_attribute(attribute, value);
    }
}

/// What a JavaScript exception says.
pub fn describe(exception: JsValue) -> String {
    match exception.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => exception.as_string().unwrap_or_else(|| "the browser gave no reason".into()),
    }
}

/// The value of a promise, which the caller knows to be a `T`.
pub async fn settle<T: JsCast>(promise: Promise) -> Result<T, String> {
    JsFuture::from(promise).await.map(JsCast::unchecked_into).map_err(describe)
}

pub async fn bytes_of(file: &Blob) -> Result<Uint8Array, String> {
    Ok(Uint8Array::new(&settle(file.array_buffer()).await?))
}

pub async fn sleep(duration: Duration) {
    let (wake, woken) = futures_channel::oneshot::channel();
    set_timeout(move || wake.send(()).unwrap_or(()), duration);
    let _ = woken.await;
}

pub fn address_of(contents: &str, media_type: &str) -> Result<String, String> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_str_sequence_and_options(&Array::of1(&contents.into()), &options)
        .and_then(|blob| Url::create_object_url_with_blob(&blob))
        .map_err(describe)
}

pub fn save_file(name: &str, contents: &str, media_type: &str) -> Result<(), String> {
    let link: HtmlAnchorElement =
        document().create_element("a").map_err(describe)?.unchecked_into();
    let address = address_of(contents, media_type)?;
    link.set_href(&address);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&address)), Duration::from_secs(60));
    Ok(())
}

pub async fn copy(text: &str) -> Result<(), String> {
    if !window().is_secure_context() {
        return Err("only a page served over HTTPS may use the clipboard".into());
    }
    settle::<JsValue>(window().navigator().clipboard().write_text(text)).await.map(drop)
}

pub fn confirm(question: &str) -> bool {
    window().confirm_with_message(question).unwrap_or(false)
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Scrolls no further than it takes to show the element.
pub fn bring_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Whether the findings stand below the draft. The style sheet has the same width.
pub fn is_narrow() -> bool {
    window().match_media("(max-width: 56rem)").ok().flatten().is_some_and(|query| query.matches())
}
