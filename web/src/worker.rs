//! The loop of an inference worker, whichever device it has.

use std::collections::HashMap;
use std::error::Error;

use eyelevel_core::bundle::{FileEntry, Manifest};
use eyelevel_core::{Checker, Sensitivity};
use futures_util::StreamExt;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::protocol::{Reply, Request};

/// Anything that ends a worker.
pub type Failure = Box<dyn Error>;

/// A bundle's files, still outside the worker's own memory.
pub struct Files(HashMap<String, Uint8Array>);

impl Files {
    /// Copies one file in.
    pub fn read(&self, file: &FileEntry) -> Result<Vec<u8>, Failure> {
        Ok(self.0.get(&file.path).ok_or_else(|| format!("{} was not sent", file.path))?.to_vec())
    }
}

/// Answers the page's requests, with the checker that `load` makes from a bundle.
pub fn serve(load: impl AsyncFn(Manifest, Files) -> Result<Checker, Failure> + 'static) {
    // WebGPU reports a lost device by panicking. The page has to hear of it to fall back.
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        send(&Reply::Failed(panic.to_string()));
    }));

    let (sender, mut messages) = futures_channel::mpsc::unbounded();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        drop(sender.unbounded_send(Array::from(&event.data())))
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));

    wasm_bindgen_futures::spawn_local(async move {
        send(&Reply::Started);
        let mut checker = None;
        while let Some(message) = messages.next().await {
            let reply = answer(message, &mut checker, &load).await;
            send(&reply.unwrap_or_else(|failure| Reply::Failed(failure.to_string())));
        }
    });
}

async fn answer(
    message: Array,
    checker: &mut Option<Checker>,
    load: impl AsyncFn(Manifest, Files) -> Result<Checker, Failure>,
) -> Result<Reply, Failure> {
    match serde_json::from_str(&message.shift().as_string().unwrap_or_default())? {
        Request::Load => {
            let manifest = Manifest::from_json(&Uint8Array::from(message.shift()).to_vec())?;
            let files = manifest
                .files()
                .map(|file| file.path.clone())
                .zip(message.iter().map(Uint8Array::from))
                .collect();
            *checker = Some(load(manifest, Files(files)).await?);
            Ok(Reply::Loaded)
        }
        Request::Check(texts) => {
            let checker = checker.as_ref().ok_or("no model is loaded")?;
            let texts: Vec<_> = texts.iter().map(String::as_str).collect();
            Ok(Reply::Checked(checker.check_paragraphs(&texts, Sensitivity::Normal).await?))
        }
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(reply: &Reply) {
    if let Ok(json) = serde_json::to_string(reply) {
        // It fails only if the page has gone, and then there is no one to tell.
        let _ = scope().post_message(&json.into());
    }
}
