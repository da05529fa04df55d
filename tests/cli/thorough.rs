//! Thorough bundles, narrow weights, and putting models on a site.

use std::fs;

use burn_core::tensor::{Device, read_sync};
use eyelevel_core::bundle::{FileEntry, Manifest, dequantize, sha256_hex};
use eyelevel_core::text::Canonical;
use eyelevel_core::{Batching, Checker, Error};
use serde_json::{Value, json};

use crate::serve::Server;
use crate::support::{Finish, Scratch, check, corpus, number, tests_folder};

const CLEAN: &str = "The market opens on Friday.";
const FLAGGED: &str = "The school opens today. We must thank these poor souls.";

fn fixture(name: &str) -> String {
    tests_folder(&format!("fixtures/formats/{name}"))
}

fn scores(model: &str, more: &[&str]) -> Vec<f64> {
    let paragraphs = check(&format!("{CLEAN}\n\n{FLAGGED}"), &[&["--model", model], more].concat());
    paragraphs.iter().map(|it| number(&it["score"])).collect()
}

#[test]
fn a_larger_member_reads_only_what_the_first_has_doubts_about() {
    let (scratch, quick) = (Scratch::new(), fixture("bundle-1"));
    let export =
        ["export", &fixture("run-2"), "--joins", &quick, "--data", &corpus(), "--out", "both"];
    scratch.run(&export).exits(0).says("when it is joined on");
    let both = scratch.path("both").to_str().unwrap().to_owned();
    let (as_run, whole) = (scores(&both, &[]), scores(&both, &["--every-layer"]));
    assert!(as_run[0] != whole[0] && as_run[0] < 0.1, "{as_run:?} {whole:?}");
    assert!(as_run[1] == whole[1] && as_run[1] > 0.5, "{as_run:?} {whole:?}");

    let again =
        ["export", &fixture("run-2"), "--joins", "both", "--data", &corpus(), "--out", "more"];
    scratch.run(&again).fails_with("--joins takes a plain bundle of one");
}

#[test]
fn a_member_with_two_votes_counts_as_two_members_would() {
    let (scratch, run, quick) = (Scratch::new(), fixture("run-2"), fixture("bundle-1"));
    let export = ["export", &run, "--joins", &quick, "--data", &corpus(), "--out", "both"];
    scratch.run(&[&export[..], &["--votes", "2"]].concat()).exits(0);
    let both = scratch.path("both").to_str().unwrap().to_owned();
    let weighted = scores(&both, &["--every-layer"]);

    // A device that pads is tested against the manifest's probes before each new shape.
    let read = |path: &str| fs::read(format!("{both}/{path}")).unwrap();
    let (manifest, file) =
        (Manifest::from_json(&read(Manifest::FILE)).unwrap(), |it: &FileEntry| {
            Ok::<_, Error>(read(&it.path))
        });
    let padding = Checker::on_device(manifest, file, &Device::flex(), Batching::Bucketed).unwrap();
    read_sync(padding.score(&[Canonical::new(FLAGGED)])).unwrap();

    let mut manifest: Value = serde_json::from_str(&scratch.read("both/manifest.json")).unwrap();
    assert_eq!(manifest["members"][1]["votes"].take(), 2);
    scratch.write("both/manifest.json", manifest.to_string());
    assert_ne!(scores(&both, &["--every-layer"]), weighted);
    let members = manifest["members"].as_array_mut().unwrap();
    members.push(members[1].clone());
    scratch.write("both/manifest.json", manifest.to_string());
    assert_eq!(scores(&both, &["--every-layer"]), weighted);
}

#[test]
fn bundle_4_scores_as_when_it_was_written() {
    let manifest = fs::read(fixture("bundle-4/manifest.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    assert_eq!((&manifest["format"], manifest["probes"].as_array().unwrap().len()), (&json!(4), 3));
    for probe in manifest["probes"].as_array().unwrap() {
        let flags = ["--model", &fixture("bundle-4"), "--every-layer"];
        let score = number(&check(probe["text"].as_str().unwrap(), &flags)[0]["score"]);
        assert!((score - number(&probe["score"])).abs() < 1e-3, "{score} for {probe}");
    }
}

#[test]
fn a_shrunk_bundle_is_smaller_and_finds_the_same() {
    let (scratch, whole) = (Scratch::new(), fixture("bundle-1"));
    scratch.run(&["shrink", &whole, "--out", "small"]).fails_with("--data");
    let row = |n: usize| {
        let (text, label) = [(CLEAN, "no"), (FLAGGED, "yes")][n % 2];
        format!("{text} It is day {n}.,{label},{}\n", if n < 60 { "validation" } else { "train" })
    };
    scratch.write(
        "labels.csv",
        "text,label,split\n".to_owned() + &String::from_iter((0..64).map(row)),
    );
    scratch.run(&["shrink", &whole, "--data", "labels.csv", "--out", "small"]).exits(0);
    let small = scratch.path("small").to_str().unwrap().to_owned();
    let size = |bundle| fs::metadata(format!("{bundle}/tiny/weights.safetensors")).unwrap().len();
    assert!(10 * size(&small) < 9 * size(&whole));
    let mut pairs = scores(&small, &[]).into_iter().zip(scores(&whole, &[]));
    assert!(pairs.all(|(small, whole)| (small - whole).abs() < 0.05));

    let rare = ["shrink", &whole, "--data", "labels.csv", "--rare-from", "20", "--out", "rare"];
    scratch.run(&[&rare[..], &["--word-bits", "8"]].concat()).fails_with("--word-bits under 8");
    scratch.run(&rare).exits(0);
    let weights = fs::read(scratch.path("rare/tiny/weights.safetensors")).unwrap();
    let words = &dequantize("weights", &weights).unwrap().0["embeddings.words"];
    let has_four_bits = |row: &[f32]| {
        let step = row.iter().fold(f32::MIN_POSITIVE, |most, it| it.abs().max(most)) / 7.0;
        row.iter().all(|it| (it / step - (it / step).round()).abs() < 1e-3)
    };
    let rows = Vec::from_iter(words.values.chunks(words.shape[1]).map(has_four_bits));
    assert!(!rows[19] && !rows[20..].contains(&false), "{rows:?}");
}

fn bare_site() -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("site")).unwrap();
    scratch.write("site/index.html", "");
    scratch.write("site/thorough.json", "{}");
    scratch
}

#[test]
fn a_site_gains_a_model_once_and_never_loses_another() {
    let scratch = bare_site();
    scratch.run(&["add-to-site", "nowhere", "open"]).fails_with("is not a page of this release");
    for _ in 0..2 {
        scratch.run(&["add-to-site", "site", &fixture("bundle-1"), "research"]).exits(0);
    }
    scratch.run(&["add-to-site", "site", "open"]).fails_with("holds another model");
    for (folder, model) in [("model", &*fixture("bundle-1")), ("model-research", "research")] {
        let hosted = scratch.path("site").join(folder);
        assert_eq!(scores(hosted.to_str().unwrap(), &[]), scores(model, &[]));
    }
}

#[test]
fn serve_has_the_editions_that_a_site_lacks() {
    let scratch = bare_site();
    scratch.copy("fixtures/formats/bundle-1", "site/model");
    let server = Server::start(&scratch, &["--site", "site"]);
    for (folder, source) in
        [("model", "fixtures/formats/bundle-1"), ("model-research", "../models/shipped")]
    {
        let expected = fs::read(tests_folder(&format!("{source}/manifest.json"))).unwrap();
        assert_eq!(server.ask(&format!("GET /{folder}/manifest.json"), "").1, expected);
    }
}

#[test]
fn serve_reads_a_thorough_edition_only_on_request_and_outlasts_its_damage() {
    let (scratch, manifest) = (bare_site(), tests_folder("../models/open-thorough/manifest.json"));
    let manifest = fs::read(manifest).unwrap();
    let kept = format!("cache/models/open-thorough-{}", &sha256_hex(&manifest)[..12]);
    fs::create_dir_all(scratch.path(&kept).join("larger")).unwrap();
    for file in ["manifest.json", "larger/tokenizer.json"] {
        scratch.write(&format!("{kept}/{file}"), "cut short");
    }
    let server = Server::start(&scratch, &["--site", "site"]);
    let list: Value = serde_json::from_slice(&server.ask("GET /thorough.json", "").1).unwrap();
    assert_eq!(Vec::from_iter(list.as_object().unwrap().keys()), ["open-thorough"]);
    assert_eq!(server.ask("GET /model-open-thorough/manifest.json", "").1, manifest);

    let status = |path: &str| server.ask(&format!("GET {path}"), "").0[9..12].to_owned();
    assert_eq!(status("/model-open-thorough/larger/tokenizer.json"), "500");
    fs::remove_dir_all(scratch.path(&kept)).unwrap();
    assert_eq!(status("/model-open-thorough/larger/tokenizer.json"), "500");
    assert_eq!(status("/model/minilm/tokenizer.json"), "200");
    let log = server.log();
    assert!(log.contains("is damaged; remove it") && log.contains("has been removed"), "{log}");
    assert!(!log.contains("downloads"), "{log}");
}

#[test]
fn a_thorough_bundle_is_listed_beside_its_edition() {
    let scratch = bare_site();
    scratch
        .run(&["add-to-site", "site", &fixture("bundle-4")])
        .exits(0)
        .says("model-research-thorough");
    let list: Value = serde_json::from_str(&scratch.read("site/thorough.json")).unwrap();
    let size = |file| fs::metadata(fixture(&format!("bundle-4/a/{file}"))).unwrap().len();
    assert_eq!(
        list,
        json!({"research-thorough": size("weights.safetensors") + size("tokenizer.json")})
    );
}

#[test]
#[cfg(feature = "training")]
fn offline_a_first_use_says_what_it_needs() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&["check", "--model", "open-thorough"]);
    command.env("HF_HUB_CACHE", scratch.path("hub")).env("HF_HUB_OFFLINE", "1");
    let finished = command.finish().fails_with("HF_HUB_OFFLINE forbids");
    finished.says("The first use of open-thorough downloads");
}

#[test]
#[ignore = "it downloads an encoder"]
fn each_thorough_edition_is_made_at_its_first_use_and_then_works_offline() {
    let scratch = bare_site();
    for name in ["open-thorough", "research-thorough"] {
        scratch.run(&["add-to-site", "site", name]).exits(0).says("The first use");
        let list: Value = serde_json::from_str(&scratch.read("site/thorough.json")).unwrap();
        assert!((50e6..160e6).contains(&number(&list[name])), "{list}");

        let mut command = scratch.command(&["check", "--model", name, "--format", "json"]);
        command.env("HF_HUB_CACHE", scratch.path("hub")).env("HF_HUB_OFFLINE", "1");
        let draft =
            format!("{CLEAN}\n\nThese poor souls have nothing, and we must give them hope.");
        let finished = command.finish_with(&draft).exits(1);
        let paragraphs = &finished.json()["documents"][0]["paragraphs"];
        assert_eq!([&paragraphs[0]["flagged"], &paragraphs[1]["flagged"]], [false, true]);
        assert!(!finished.stderr.contains("download"), "{}", finished.stderr);
    }

    fs::create_dir(scratch.path("other")).unwrap();
    scratch.write("other/index.html", "");
    scratch.write("other/thorough.json", "{}");
    let server = Server::start(&scratch, &["--site", "other"]);
    assert_eq!(
        server.ask("GET /thorough.json", "").1,
        scratch.read("site/thorough.json").as_bytes()
    );
}

#[test]
fn each_thorough_edition_names_the_files_of_its_quick_one() {
    for (thorough, quick) in [("open-thorough", "open"), ("research-thorough", "shipped")] {
        let [joined, alone] = [thorough, quick].map(|folder| {
            let json = fs::read(tests_folder(&format!("../models/{folder}/manifest.json")));
            serde_json::from_slice::<Value>(&json.unwrap()).unwrap()["members"][0].take()
        });
        assert_eq!(joined, alone, "export {thorough} again");
    }
}
