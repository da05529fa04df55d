//! One try at a download, which goes on from where the last one stopped.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};

use anyhow::{Context, Result, bail};
use ureq::http::Method;

use super::client::{Client, TransientFailure, header};
use crate::system::{files, terminal};

pub fn bytes_in(partial: &Path) -> u64 {
    partial.metadata().map_or(0, |it| it.len())
}

/// Fills `partial`, and then moves it to `path`. Returns whether the hub has the file.
pub fn fetch(client: &Client, address: [&str; 3], partial: &Path, path: &Path) -> Result<bool> {
    let [model, _, name] = address;
    let mut file = files::claim(partial, |file: &File| {
        terminal::note(format_args!("Waiting for another process to download {name} of {model}"));
        Ok(file.lock()?)
    })?;
    if path.is_file() {
        return Ok(true);
    }
    let had = file.metadata()?.len();
    let Some(response) = client.request(Method::GET, address, had)? else {
        // Only tidying: the answer is the same if it stays.
        let _ = fs::remove_file(partial);
        return Ok(false);
    };
    let failure = |reason: &str, has_advanced| {
        let cause = format!("the download of {name} of {model} did not finish ({reason})");
        let mut failure = TransientFailure::new(cause, "run the command again to go on with it");
        failure.has_advanced = has_advanced;
        failure
    };

    let range = header(&response, "content-range").unwrap_or_default();
    let goes_on = response.status() == 206 && range.starts_with(&format!("bytes {had}-"));
    let start = if goes_on { had } else { 0 };
    let cannot_write = || format!("cannot write {}", partial.display());
    file.set_len(start).with_context(cannot_write)?;
    if !goes_on && response.status() != 200 {
        bail!(failure("the hub would not go on from where it stopped", false));
    }
    let verb = if goes_on { "Going on with" } else { "Downloading" };
    terminal::note(format_args!("{verb} {name} of {model}"));

    let body = response.into_body();
    let length = start + body.content_length().unwrap_or(0);
    let bar = terminal::progress_bar(length, "[{bar:30}] {bytes}/{total_bytes}, {eta} left")
        .with_position(start);
    let chunks = read_aside(body.into_reader());
    let broken = loop {
        match chunks.recv_timeout(client.patience) {
            Ok(Ok(chunk)) => {
                file.write_all(&chunk).with_context(cannot_write)?;
                bar.inc(chunk.len() as u64);
            }
            Ok(Err(error)) => break Some(error.to_string()),
            Err(RecvTimeoutError::Timeout) => {
                break Some(format!("nothing came for {} s", client.patience.as_secs()));
            }
            Err(RecvTimeoutError::Disconnected) => break None,
        }
    };
    bar.finish_and_clear();
    if let Some(reason) = broken {
        bail!(failure(&reason, bytes_in(partial) > had));
    }
    files::create_folder(files::folder_of(path))?;
    file.sync_all().and_then(|()| fs::rename(partial, path)).with_context(cannot_write)?;
    Ok(true)
}

/// On a thread, because ureq can limit the time for a whole body but not for a silence in it.
fn read_aside(mut reader: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, chunks) = sync_channel(16);
    std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let chunk = match reader.read(&mut buffer) {
                Ok(0) => return,
                read => read.map(|count| buffer[..count].to_vec()),
            };
            let is_last = chunk.is_err();
            if sender.send(chunk).is_err() || is_last {
                return;
            }
        }
    });
    chunks
}
