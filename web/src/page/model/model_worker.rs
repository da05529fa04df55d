//! A worker that has loaded a bundle.

use std::time::Duration;

use eyelevel_core::report::Paragraph;

use super::{Backend, Bundle};
use crate::page::worker::{OUT_OF_TURN, Worker};
use crate::protocol::{Reply, Request};

pub struct ModelWorker(Worker);

impl ModelWorker {
    pub async fn load(worker: Result<Worker, String>, bundle: &Bundle) -> Result<Self, String> {
        let mut worker = worker?.started().await?;
        match worker.call(&Request::Load, &bundle.files, patience(10_000)).await? {
            Reply::Loaded => Ok(Self(worker)),
            _ => Err(OUT_OF_TURN.into()),
        }
    }

    pub async fn start(backend: Backend, bundle: &Bundle) -> Result<Self, String> {
        Self::load(Worker::spawn(backend.slug()), bundle).await
    }

    pub async fn check(&mut self, texts: Vec<String>) -> Result<Vec<Paragraph>, String> {
        let patience = patience(texts.iter().map(String::len).sum());
        match self.0.call(&Request::Check(texts), &[], patience).await? {
            Reply::Checked(verdicts) => Ok(verdicts),
            _ => Err(OUT_OF_TURN.into()),
        }
    }
}

/// About a hundred times what this much text takes. A forced GPU may be a software one, and slower still.
fn patience(bytes: usize) -> Duration {
    let factor = if Backend::forced() == Some(Backend::WebGpu) { 20 } else { 1 };
    Duration::from_millis(factor * (30_000 + 20 * bytes as u64))
}
