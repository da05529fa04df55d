//! Loading an encoder by name.

mod mock;

use std::fs;
use std::process::Command;

use mock::{Hub, Reply, Request};

use crate::support::{Finish, Scratch, tests_folder};

const CACHE: &str = "home/.cache/huggingface/hub/models--test--tiny";
const WEIGHTS: &str = "model.safetensors";

/// Trains into `out`, with a home folder of its own and none of this machine's settings.
fn train(scratch: &Scratch, hub: &str, out: &str) -> Command {
    scratch.recipe("epochs = 1\nencoder = 'test/tiny'");
    let mut command = scratch.train(out, &[]);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("HF_")) {
        command.env_remove(name);
    }
    command
        .env("HF_ENDPOINT", hub)
        .env("HOME", scratch.path("home"))
        .env_remove("XDG_CACHE_HOME")
        .env("NO_PROXY", "127.0.0.1");
    command
}

fn asks_for_weights(request: &Request) -> bool {
    request.is_get && request.file == WEIGHTS
}

fn assert_weights_are_whole(scratch: &Scratch) {
    assert!(
        fs::read(scratch.path(&format!("{CACHE}/snapshots/abc123/{WEIGHTS}"))).unwrap()
            == mock::file(WEIGHTS)
    );
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let (scratch, hub) = (Scratch::new(), Hub::start(Reply::to));
    train(&scratch, &hub.address, "1")
        .env("HF_HUB_OFFLINE", "1")
        .finish()
        .fails_with("HF_HUB_OFFLINE");
    train(&scratch, &hub.address, "1").finish().exits(0).says("Downloading model.safetensors");
    assert_weights_are_whole(&scratch);
    train(&scratch, &hub.address, "2").finish().exits(0);
    assert_eq!(hub.requests().into_iter().filter(asks_for_weights).count(), 1);

    let asked = hub.requests().len();
    train(&scratch, &hub.address, "3").env("HF_HUB_OFFLINE", "true").finish().exits(0);
    assert_eq!(hub.requests().len(), asked);
    // No server can listen on port 0.
    train(&scratch, "http://127.0.0.1:0", "4").finish().exits(0).says("using the cached test/tiny");
}

#[test]
fn a_renamed_model_is_followed() {
    let hub = Hub::start(|request| match &*request.model {
        "tiny" => Reply::empty(
            307,
            &format!("location: /test/new/resolve/{}/{}", request.revision, request.file),
        ),
        _ => Reply::to(request),
    });
    train(&Scratch::new(), &hub.address, "run").finish().exits(0);
}

#[test]
fn each_way_of_failing_has_its_own_message() {
    for (status, header, expected) in [
        (404, "x-error: missing", "the hub has no config.json for test/tiny"),
        (403, "x-error: gated", "set HF_TOKEN"),
        (429, "retry-after: 3600", "a wait of 60 minutes"),
        (429, "retry-after: 0", "answered 429"),
    ] {
        let hub = Hub::start(move |_| Reply::empty(status, header));
        train(&Scratch::new(), &hub.address, "run").finish().fails_with(expected);
    }
    let scratch = Scratch::new();
    train(&scratch, "http://127.0.0.1:0", "run").finish().fails_with("cannot reach the hub");
    train(&scratch, "http://127.0.0.1:0", "run")
        .env("HF_HUB_DOWNLOAD_TIMEOUT", "soon")
        .finish()
        .fails_with("a whole number of seconds");
}

#[test]
fn a_busy_hub_is_given_the_time_that_it_asks_for() {
    let hub = Hub::start(|request| match request.earlier {
        _ if !asks_for_weights(request) => Reply::to(request),
        0 => Reply::empty(429, r#"ratelimit: "resolvers";r=0;t=2"#),
        1..4 => Reply::empty(429, "retry-after: 0"),
        4 => Reply::empty(503, "x-error: busy"),
        _ => Reply::to(request),
    });
    let finished = train(&Scratch::new(), &hub.address, "run").finish().exits(0);
    finished
        .says("again in 2 s, because the hub answered 429")
        .says("again in 1 s, because the hub answered 503");
}

#[test]
fn a_download_that_stalls_or_breaks_goes_on_from_where_it_stopped() {
    let hub = Hub::start(|request| match asks_for_weights(request) && request.earlier < 3 {
        true => Reply { cut_at: 1000, stalls: request.earlier == 0, ..Reply::to(request) },
        false => Reply::to(request),
    });
    let scratch = Scratch::new();
    train(&scratch, &hub.address, "run")
        .env("HF_HUB_DOWNLOAD_TIMEOUT", "2")
        .finish()
        .exits(0)
        .says("nothing came for 2 s");
    let starts: Vec<_> =
        hub.requests().into_iter().filter(asks_for_weights).map(|it| it.start).collect();
    assert_eq!(starts, [0, 1000, 2000, 3000]);
    assert_weights_are_whole(&scratch);
}

#[test]
fn the_next_command_goes_on_with_a_download_even_from_a_server_that_ignores_ranges() {
    let hub = Hub::start(|request| {
        let whole = Reply::to(&Request { start: 0, ..request.clone() });
        if asks_for_weights(request) && request.earlier < 3 {
            Reply { cut_at: 1000, ..whole }
        } else {
            whole
        }
    });
    let scratch = Scratch::new();
    train(&scratch, &hub.address, "run").finish().fails_with("did not finish");
    assert!(!scratch.path(&format!("{CACHE}/snapshots/abc123/{WEIGHTS}")).exists());
    train(&scratch, &hub.address, "run").finish().exits(0);
    assert_eq!(hub.requests().into_iter().rfind(asks_for_weights).unwrap().start, 1000);
    assert_weights_are_whole(&scratch);
}

#[test]
fn a_file_that_was_missing_is_asked_for_again_unless_offline() {
    let hub = Hub::start(|request| {
        match request.file == "pytorch_model.bin"
            || asks_for_weights(request) && request.earlier == 0
        {
            true => Reply::empty(404, "x-error: a mirror's slip"),
            false => Reply::to(request),
        }
    });
    let scratch = Scratch::new();
    for offline in ["0", "1"] {
        train(&scratch, &hub.address, "run")
            .env("HF_HUB_OFFLINE", offline)
            .finish()
            .fails_with("it has no model.safetensors");
    }
    train(&scratch, &hub.address, "run").finish().exits(0);
}

#[test]
fn the_saved_token_is_sent_and_a_tilde_is_the_home_folder() {
    let (scratch, hub) = (Scratch::new(), Hub::start(Reply::to));
    fs::create_dir_all(scratch.path("home/hf")).unwrap();
    scratch.write("home/hf/token", "saved\n");
    scratch.write("home/elsewhere", "moved");
    for (name, value, token) in [
        ("HF_TOKEN", "", "saved"),
        ("HF_TOKEN_PATH", "~/elsewhere", "moved"),
        ("HF_TOKEN", "set", "set"),
    ] {
        train(&scratch, &hub.address, token)
            .env("HF_HOME", "~/hf")
            .env(name, value)
            .finish()
            .exits(0);
        assert_eq!(hub.requests().pop().unwrap().token.as_deref(), Some(token));
    }
    assert!(scratch.path("home/hf/hub/models--test--tiny").is_dir() && !scratch.path("~").exists());
}

#[test]
fn a_new_run_takes_the_newest_commit_and_an_old_one_keeps_its_own() {
    let hub = Hub::start(|request| match request.is_get {
        true => Reply::to(request),
        false => Reply::empty(200, &format!("x-repo-commit: c{}", request.earlier)),
    });
    let scratch = Scratch::new();
    let commit_for = |out: &str| {
        let _ = fs::remove_dir_all(scratch.path(&format!("{CACHE}/snapshots")));
        train(&scratch, &hub.address, out).finish().exits(0);
        hub.requests().pop().unwrap().revision
    };
    assert_eq!(["first", "second", "first"].map(commit_for), ["c0", "c1", "c0"]);

    // A run of an earlier release has no record, and used what was cached.
    fs::remove_file(scratch.path("second/.revisions.json")).unwrap();
    assert_eq!(commit_for("second"), "c1");
    fs::copy(
        tests_folder("fixtures/formats/revisions-1.json"),
        scratch.path("second/.revisions.json"),
    )
    .unwrap();
    assert_eq!(commit_for("second"), "abc123");
}
