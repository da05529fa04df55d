//! Every version of every stored format still opens, and gives what it gave when it was written.

use serde_json::Value;

use crate::support::{Scratch, check, corpus, number, tests_folder};

fn assert_scores_like_bundle_1(bundle: &str, tolerance: f64) {
    let manifest = std::fs::read(tests_folder("fixtures/formats/bundle-1/manifest.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    let probes = manifest["probes"].as_array().unwrap();
    assert_eq!(probes.len(), 3);
    for probe in probes {
        let score =
            number(&check(probe["text"].as_str().unwrap(), &["--model", bundle])[0]["score"]);
        assert!((score - number(&probe["score"])).abs() < tolerance, "{score} for {probe}");
    }
}

fn assert_exports_like_bundle_1(scratch: &Scratch, run: &str, tolerance: f64) {
    scratch.run(&["export", run, "--data", &corpus(), "--out", "bundle"]).exits(0);
    assert_scores_like_bundle_1(scratch.path("bundle").to_str().unwrap(), tolerance);
}

#[test]
fn bundle_1() {
    assert_scores_like_bundle_1(&tests_folder("fixtures/formats/bundle-1"), 1e-3);
}

#[test]
fn run_1() {
    assert_exports_like_bundle_1(&Scratch::new(), &tests_folder("fixtures/formats/run-1"), 1e-3);
}

#[test]
fn recipe_1_and_checkpoint_1_on_each_backend() {
    let scratch = Scratch::new();
    scratch.copy("fixtures/formats/checkpoint-1", "run");
    let recipe = tests_folder("fixtures/formats/recipe-1.toml");
    scratch
        .run(&["train", &recipe, "--data", &corpus(), "--out", "run", "--device", "cpu"])
        .exits(0)
        .says("Resuming `tiny`");
    assert_exports_like_bundle_1(&scratch, "run", 0.02);
}

#[test]
fn scores_1() {
    let scores = tests_folder("fixtures/formats/scores-1");
    let eval = |source: [&str; 2]| {
        Scratch::new()
            .run(&[&["eval", "--data", &corpus(), "--format", "json"], &source[..]].concat())
            .exits(0)
            .json()
    };
    let (saved, live) = (
        eval(["--scores", &scores]),
        eval(["--model", &tests_folder("fixtures/formats/bundle-1")]),
    );
    assert_eq!(saved["pcl"]["f1"], live["pcl"]["f1"]);
    assert!(
        (number(&saved["highlights"]["f1"]) - number(&live["highlights"]["f1"])).abs() < 0.02,
        "{saved} {live}"
    );
}

#[test]
fn scores_2() {
    let [plain, gzipped] = ["scores-1", "scores-2"].map(|version| {
        let (scratch, scores) =
            (Scratch::new(), tests_folder(&format!("fixtures/formats/{version}")));
        let eval = ["eval", "--data", &corpus(), "--scores", &scores, "--html", "report.html"];
        (scratch.run(&eval).exits(0).stdout, scratch.read("report.html"))
    });
    assert_eq!(gzipped, plain);
}

#[test]
fn bundle_2_and_scores_3() {
    let [bundle, scores] =
        ["bundle-2", "scores-3"].map(|it| tests_folder(&format!("fixtures/formats/{it}")));
    let found =
        &check("The market opens today. We must thank these poor souls.", &["--model", &bundle])[0];
    assert!(
        number(&found["score"]) > 0.99 && found["findings"][0]["text"] == "poor souls",
        "{found}"
    );

    let [live, saved] = [["--model", &bundle], ["--scores", &scores]].map(|source| {
        let eval = ["eval", "--data", &corpus(), "--format", "json"];
        Scratch::new().run(&[&eval[..], &source].concat()).exits(0).json()
    });
    assert!(
        number(&live["pcl"]["f1"]) > 0.9 && saved["pcl"]["f1"] == live["pcl"]["f1"],
        "{saved} {live}"
    );
}
