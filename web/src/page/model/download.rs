//! Downloads the bundle, once for all workers.

use eyelevel_core::bundle::FileEntry;
use js_sys::Uint8Array;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit,
    Response,
};

use super::{Bundle, cache};
use crate::page::browser::{describe, settle};

/// How long to wait for a poor network, with a model at hand.
const PATIENCE_MS: u32 = 3000;

/// The site's model, or else the one kept from an earlier visit. `progress` gets the bytes received
/// and expected. `afresh` passes over what is kept.
pub async fn download(afresh: bool, progress: impl Fn(u64, u64)) -> Result<Bundle, String> {
    let kept = if afresh { None } else { cache::read(&cache::manifest_address()).await };
    let newest = async {
        let deadline = kept.is_some().then(|| AbortSignal::timeout_with_u32(PATIENCE_MS));
        let response = fetch(&cache::manifest_address(), deadline).await?;
        let json = Uint8Array::new(&settle(response.array_buffer().map_err(describe)?).await?);
        complete(json, afresh, &progress).await
    };
    match (newest.await, kept) {
        (Err(_), Some(json)) => complete(json, false, &progress).await,
        (result, _) => result,
    }
}

async fn complete(
    manifest: Uint8Array,
    afresh: bool,
    progress: &impl Fn(u64, u64),
) -> Result<Bundle, String> {
    let (mut bundle, mut done) = (Bundle::begin(manifest)?, 0);
    let total = bundle.manifest.files().map(|file| file.bytes).fold(0, u64::saturating_add);
    for file in bundle.manifest.files() {
        let kept = if afresh { None } else { cache::read(&cache::address(file)).await };
        bundle.files.push(match kept {
            Some(contents) => contents,
            None => read(file, |received| progress(done + received, total)).await?,
        });
        done += file.bytes;
    }
    Ok(bundle)
}

async fn fetch(address: &str, deadline: Option<AbortSignal>) -> Result<Response, String> {
    let options = RequestInit::new();
    // Nothing is kept before it has been verified.
    options.set_cache(RequestCache::NoStore);
    options.set_signal(deadline.as_ref());
    let response: Response = settle(window().fetch_with_str_and_init(address, &options))
        .await
        .map_err(|reason| format!("the model could not be downloaded ({reason})"))?;
    if !response.ok() {
        return Err(format!("the server answered {} when asked for the model", response.status()));
    }
    if response.headers().get("content-type").ok().flatten().is_some_and(|it| it.contains("html")) {
        return Err(
            "a web page came in place of the model; the network may want you to sign in".into()
        );
    }
    Ok(response)
}

async fn read(file: &FileEntry, progress: impl Fn(u64)) -> Result<Uint8Array, String> {
    let broken = |reason: &str| format!("the download of {} broke off ({reason})", file.path);
    let length = i32::try_from(file.bytes)
        .map_err(|_| format!("{} is too large for a browser", file.path))? as u32;
    let response = fetch(&cache::address(file), None).await?;
    let reader: ReadableStreamDefaultReader =
        response.body().ok_or_else(|| broken("it is empty"))?.get_reader().unchecked_into();

    let (contents, mut received) = (Uint8Array::new_with_length(length), 0);
    loop {
        progress(received.into());
        let result: ReadableStreamReadResult = JsFuture::from(reader.read())
            .await
            .map_err(|error| broken(&describe(error)))?
            .unchecked_into();
        if result.get_done() == Some(true) {
            return if received == length {
                Ok(contents)
            } else {
                Err(broken(&format!("{received} of {length} bytes came")))
            };
        }
        let chunk = Uint8Array::from(result.get_value());
        if chunk.length() > length - received {
            return Err(format!("{} is longer than the model's manifest says", file.path));
        }
        contents.set(&chunk, received);
        received += chunk.length();
    }
}
