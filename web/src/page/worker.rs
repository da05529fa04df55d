//! The page's end of one inference worker.

use eyelevel_core::report::Paragraph;
use futures_channel::mpsc::{UnboundedReceiver, unbounded};
use futures_util::StreamExt;
use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::WorkerOptions;

use super::backend::Backend;
use super::describe;
use super::download::Bundle;
use crate::protocol::{Reply, Request};

const OUT_OF_TURN: &str = "the worker answered out of turn";

/// Dropping it ends the worker.
pub struct Worker {
    inner: web_sys::Worker,
    replies: UnboundedReceiver<Reply>,
    _listener: Closure<dyn Fn(web_sys::Event)>,
}

impl Worker {
    /// Returns at once, so that the worker's code downloads while the model does.
    pub fn spawn(backend: Backend) -> Result<Self, String> {
        let options = WorkerOptions::new();
        options.set_name(backend.slug());
        let inner = web_sys::Worker::new_with_options("worker.js", &options).map_err(describe)?;

        let (sender, replies) = unbounded();
        let listener = Closure::<dyn Fn(web_sys::Event)>::new(move |event: web_sys::Event| {
            let text = |name: &str| Reflect::get(&event, &name.into()).ok()?.as_string();
            let reply = text("data").and_then(|json| serde_json::from_str(&json).ok());
            let failure = || {
                Reply::Failed(
                    text("message").unwrap_or_else(|| "the worker could not be started".into()),
                )
            };
            drop(sender.unbounded_send(reply.unwrap_or_else(failure)));
        });
        inner.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        inner.set_onerror(Some(listener.as_ref().unchecked_ref()));
        Ok(Self { inner, replies, _listener: listener })
    }

    pub async fn load(mut self, bundle: &Bundle) -> Result<Self, String> {
        let Reply::Started = self.reply().await? else { return Err(OUT_OF_TURN.into()) };
        let Reply::Loaded = self.call(&Request::Load, &bundle.files).await? else {
            return Err(OUT_OF_TURN.into());
        };
        Ok(self)
    }

    pub async fn check(&mut self, paragraphs: Vec<String>) -> Result<Vec<Paragraph>, String> {
        match self.call(&Request::Check(paragraphs), &[]).await? {
            Reply::Checked(verdicts) => Ok(verdicts),
            _ => Err(OUT_OF_TURN.into()),
        }
    }

    async fn call(&mut self, request: &Request, files: &[Uint8Array]) -> Result<Reply, String> {
        let message =
            Array::of1(&serde_json::to_string(request).map_err(|error| error.to_string())?.into());
        for file in files {
            message.push(file);
        }
        self.inner.post_message(&message).map_err(describe)?;
        self.reply().await
    }

    async fn reply(&mut self) -> Result<Reply, String> {
        match self.replies.next().await {
            Some(Reply::Failed(reason)) => Err(reason),
            reply => reply.ok_or_else(|| "the worker has stopped".into()),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.inner.set_onmessage(None);
        self.inner.set_onerror(None);
        self.inner.terminate();
    }
}
