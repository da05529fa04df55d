//! Downloads the bundle, once for all workers.

use eyelevel_core::bundle::{FileEntry, Manifest};
use js_sys::Uint8Array;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit, Response,
};

use super::describe;

pub struct Bundle {
    pub manifest: Manifest,
    /// The manifest's own bytes, then each of its files. Workers verify them.
    pub files: Vec<Uint8Array>,
}

/// `progress` gets the bytes received and expected. `afresh` passes over the browser's cache.
pub async fn download(afresh: bool, progress: impl Fn(u64, u64)) -> Result<Bundle, String> {
    let response =
        fetch(Manifest::FILE, if afresh { RequestCache::Reload } else { RequestCache::NoCache })
            .await?;
    let json = Uint8Array::new(
        &JsFuture::from(response.array_buffer().map_err(describe)?).await.map_err(describe)?,
    );
    let manifest = Manifest::from_json(&json.to_vec()).map_err(|error| error.to_string())?;

    let (mut files, mut done) = (vec![json], 0);
    let total = manifest.files().map(|file| file.bytes).fold(0, u64::saturating_add);
    let cache = if afresh { RequestCache::Reload } else { RequestCache::Default };
    for file in manifest.files() {
        files.push(read(file, cache, |received| progress(done + received, total)).await?);
        done += file.bytes;
    }
    Ok(Bundle { manifest, files })
}

async fn fetch(path: &str, cache: RequestCache) -> Result<Response, String> {
    let options = RequestInit::new();
    options.set_cache(cache);
    let response =
        JsFuture::from(window().fetch_with_str_and_init(&format!("model/{path}"), &options)).await;
    let response: Response = response
        .map_err(|error| format!("the model could not be downloaded ({})", describe(error)))?
        .unchecked_into();
    if !response.ok() {
        return Err(format!("the server answered {} when asked for the model", response.status()));
    }
    Ok(response)
}

async fn read(
    file: &FileEntry,
    cache: RequestCache,
    progress: impl Fn(u64),
) -> Result<Uint8Array, String> {
    let broken = |reason: &str| format!("the download of {} broke off ({reason})", file.path);
    let length = i32::try_from(file.bytes)
        .map_err(|_| format!("{} is too large for a browser", file.path))? as u32;
    // With the hash in the address, no cache can answer with another version's file.
    let response = fetch(&format!("{}?{}", file.path, file.sha256), cache).await?;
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
