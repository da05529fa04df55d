//! Loading an encoder by name, from a stand-in for the hub on this machine.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::{Finish, Finished, Scratch, tests_folder};

/// Serves the tiny BERT as `test/tiny`, and as `test/cut` with its files cut short.
/// `test/busy` fails its first download.
fn start_hub() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut is_busy = true;
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let request: Vec<_> = head[0].split([' ', '/']).collect();
            let (method, model, file) = (request[0], request[3], request[6]);
            let body = std::fs::read(tests_folder(&format!("reference/tiny-bert/{file}"))).unwrap();
            let (status, header) = match model {
                "busy" if method == "GET" && std::mem::take(&mut is_busy) => {
                    (503, "x-error: busy".into())
                }
                "tiny" | "cut" | "busy" => (200, "x-repo-commit: abc123".into()),
                "old" => (307, format!("location: /test/tiny/resolve/{}/{file}", request[5])),
                "gated" => (403, "x-error: gated".into()),
                _ => (404, "x-error: missing".into()),
            };
            let sent =
                if method == "HEAD" { 0 } else { body.len() / if model == "cut" { 2 } else { 1 } };
            let head = format!(
                "HTTP/1.1 {status} \r\n{header}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
        }
    });
    address
}

fn train(scratch: &Scratch, hub: &str, model: &str, offline: bool) -> Finished {
    scratch.recipe(&format!("epochs = 1\nencoder = 'test/{model}'"));
    let mut command = scratch.train(model, &[]);
    command
        .env("HF_ENDPOINT", hub)
        .env("HF_HUB_CACHE", scratch.path("cache"))
        .env("HF_HUB_OFFLINE", offline.to_string());
    command.env_remove("HF_TOKEN").env("NO_PROXY", "127.0.0.1").finish()
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let (scratch, hub) = (Scratch::new(), start_hub());
    train(&scratch, &hub, "tiny", true).fails_with("HF_HUB_OFFLINE");
    train(&scratch, &hub, "tiny", false).exits(0).says("Downloading model.safetensors");
    assert!(scratch.path("cache/models--test--tiny/snapshots/abc123/model.safetensors").is_file());
    train(&scratch, &hub, "tiny", true).exits(0);
    train(&scratch, &hub, "old", false).exits(0);
    train(&scratch, &hub, "busy", false).exits(0).says("Trying again");
}

#[test]
fn each_way_of_failing_has_its_own_message() {
    let (scratch, hub) = (Scratch::new(), start_hub());
    train(&scratch, &hub, "unknown", false)
        .fails_with("the hub has no config.json for test/unknown");
    train(&scratch, &hub, "gated", false).fails_with("set HF_TOKEN");
    // No server can listen on port 0.
    train(&scratch, "http://127.0.0.1:0", "tiny", false).fails_with("cannot reach the hub");
    train(&scratch, &hub, "cut", false).fails_with("did not finish");
    assert!(!scratch.path("cache/models--test--cut/snapshots/abc123/config.json").exists());
}
