//! Asks the reading worker, which starts when it is first needed.

use std::cell::RefCell;
use std::time::Duration;

use eyelevel_core::limits::LARGEST_FILE;
use js_sys::Uint8Array;
use web_sys::File;

use super::browser::bytes_of;
use super::worker::{OUT_OF_TURN, Worker};
use crate::protocol::{Reply, Request};

const PATIENCE: Duration = Duration::from_secs(60);

thread_local! {
    static IDLE: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

async fn ask(request: Request, files: &[Uint8Array]) -> Result<Reply, String> {
    let mut worker = match IDLE.take() {
        Some(worker) => worker,
        None => Worker::spawn("reader")?.started().await?,
    };
    let reply = worker.call(&request, files, PATIENCE).await?;
    IDLE.set(Some(worker));
    Ok(reply)
}

/// The file's text, or a sentence on why there is none.
pub async fn read(file: &File) -> Result<String, String> {
    let name = file.name();
    let attempt = async {
        // One byte more than the limit is enough to be refused.
        let start = file.slice_with_f64_and_f64(0.0, (LARGEST_FILE + 1) as f64);
        let bytes = bytes_of(&start.map_err(super::browser::describe)?).await?;
        match ask(Request::Read { name: name.clone() }, &[bytes]).await? {
            Reply::Read(text) => Ok(text),
            _ => Err(OUT_OF_TURN.to_owned()),
        }
    };
    match attempt.await {
        Ok(Ok(text)) if text.trim().is_empty() => Err(format!("{name} has no text in it.")),
        Ok(text) => text.map_err(|reason| format!("{name} {reason}.")),
        Err(reason) => Err(format!("{name} could not be read: {reason}.")),
    }
}

pub async fn is_foreign(text: String) -> bool {
    matches!(ask(Request::IsForeign(text), &[]).await, Ok(Reply::IsForeign(true)))
}
