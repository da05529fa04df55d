//! Downloads the bundle, once for all workers.

use eyelevel_core::bundle::{FileEntry, Manifest};
use js_sys::Uint8Array;
use web_sys::RequestCache;

use super::{Bundle, Choice, cache};
use crate::page::network::Download;

/// The chosen model, with any of its files that are kept already, unless `afresh`.
/// `progress` gets its manifest, and the bytes received and expected.
pub async fn download(
    choice: Choice,
    afresh: bool,
    progress: impl Fn(&Manifest, u64, u64),
) -> Result<Bundle, String> {
    if choice == Choice::Own {
        let lost = "this browser no longer has the model that you loaded; under About, load it again or choose an edition";
        return cache::kept(choice).await.ok_or(lost.into());
    }
    let json = begin(&cache::manifest_address(choice.folder())).await?.rest().await;
    let mut bundle = Bundle::begin(json.map_err(|reason| broken(Manifest::FILE, &reason))?)?;
    let (manifest, mut done) = (&bundle.manifest, 0);
    let total = manifest.files().map(|file| file.bytes).fold(0, u64::saturating_add);
    for file in manifest.files() {
        let [address, key] = [choice.folder(), choice.cache()].map(|it| cache::address(it, file));
        let kept = if afresh { None } else { cache::read(choice, &key).await };
        bundle.files.push(match kept {
            Some(contents) => contents,
            None => {
                read(&address, file, |received| progress(manifest, done + received, total)).await?
            }
        });
        done += file.bytes;
    }
    Ok(bundle)
}

async fn begin(address: &str) -> Result<Download, String> {
    // Nothing is kept before it has been verified.
    let download = Download::begin(address, RequestCache::NoStore).await;
    let download =
        download.map_err(|reason| format!("the model could not be downloaded ({reason})"))?;
    let kind = download.response.headers().get("content-type").ok().flatten();
    if kind.is_some_and(|it| it.contains("html")) {
        return Err(
            "a web page came in place of the model; the network may want you to sign in".into()
        );
    }
    Ok(download)
}

fn broken(path: &str, reason: &str) -> String {
    format!("the download of {path} broke off ({reason})")
}

async fn read(
    address: &str,
    file: &FileEntry,
    progress: impl Fn(u64),
) -> Result<Uint8Array, String> {
    let length = i32::try_from(file.bytes)
        .map_err(|_| format!("{} is too large for a browser", file.path))? as u32;
    progress(0);
    let download = begin(address).await?;
    let (contents, mut received) = (Uint8Array::new_with_length(length), 0);
    while let Some(chunk) = download.next_chunk().await.map_err(|it| broken(&file.path, &it))? {
        if chunk.length() > length - received {
            return Err(format!("{} is longer than the model's manifest says", file.path));
        }
        contents.set(&chunk, received);
        received += chunk.length();
        progress(received.into());
    }
    if received < length {
        return Err(broken(&file.path, &format!("{received} of {length} bytes came")));
    }
    Ok(contents)
}
