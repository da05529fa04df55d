//! A head that scores each sentence, and picks out key words.

use eyelevel::open_bundle;
use eyelevel_core::Sensitivity;
use eyelevel_core::text::Canonical;
use serde_json::json;

use crate::support::{Finish, Scratch, check, corpus, record, tests_folder};

const AT_FAULT: &str = "We must thank these poor souls.";
const PLAIN: &str = "The market opens on Friday.";

#[test]
fn a_fault_is_found_in_any_company_and_only_it_is_marked_on_each_backend() {
    let scratch = Scratch::new();
    let span = json!({"category": "compassion", "text": AT_FAULT, "key_words": ["souls"]});
    scratch.write(
        "own.jsonl",
        format!("{}\n", json!({"text": AT_FAULT, "label": true, "spans": [span]})).repeat(5),
    );
    scratch.recipe(
        "sentences = true\nepochs = 6\nkeep = 'last'\nlabelled = ['own.jsonl']\nrecombine = { buried = 60, alone = 20 }",
    );
    scratch.train("run", &[]).finish().exits(0);
    scratch.run(&["export", "run", "--data", &corpus(), "--out", "bundle"]).exits(0);
    let checker = open_bundle(scratch.path("bundle")).unwrap();

    // The last takes several windows.
    for (before, after) in [(0, 0), (1, 2), (9, 8)] {
        let text = [vec![PLAIN; before], vec![AT_FAULT], vec![PLAIN; after]].concat().join(" ");
        let canonical = [Canonical::new(&text)];
        let scores = &burn_core::tensor::read_sync(checker.score(&canonical)).unwrap()[0];
        let at_fault: Vec<_> = scores.sentences.iter().map(|sentence| sentence.pcl > 0.5).collect();
        assert_eq!(at_fault, Vec::from_iter((0..=before + after).map(|at| at == before)));
        assert_eq!(scores.pcl, scores.sentences[before].pcl);
        let is_key = checker.manifest().thresholds.key_words(scores, Sensitivity::Normal).unwrap();
        assert_eq!(
            Vec::from_iter((0..is_key.len()).filter(|&word| is_key[word])),
            [5 * before + 5]
        );

        let findings = &checker.check_blocking(&text, Sensitivity::Normal).unwrap()[0].findings;
        assert!(
            !findings.is_empty() && findings.iter().all(|it| AT_FAULT.contains(&it.text)),
            "{findings:?}"
        );
    }
}

#[test]
fn a_run_from_such_a_bundle_keeps_its_head_unless_the_recipe_says_otherwise() {
    let bundle = tests_folder("fixtures/formats/bundle-2");
    for (setting, is_kept) in [("", true), ("sentences = false", false)] {
        let scratch = Scratch::new();
        let still = "epochs = 1\nlearning_rate = 1e-9\nhead_learning_rate = 1e-9";
        scratch.recipe(&format!("encoder = '{bundle}'\n{still}\n{setting}"));
        scratch.train("run", &[]).finish().exits(0);
        let record = record(&scratch, "run");
        assert_eq!(record["identity"]["architecture"]["head"]["sentences"] == true, is_kept);
        assert_eq!(record["best"]["validation_f1"] == 1.0, is_kept, "{record}");
    }
}

#[test]
fn a_run_goes_on_after_its_bundle_has_gained_such_a_head() {
    let scratch = Scratch::new();
    scratch.copy("fixtures/formats/bundle-1", "start");
    scratch.recipe("encoder = 'start'\nepochs = 8");
    scratch.train("whole", &[]).finish().exits(0);
    let mut broken = scratch.train("broken", &["--checkpoint-every", "1"]).spawn().unwrap();
    while !scratch.path("broken/a/checkpoint.safetensors").exists() {
        assert!(broken.try_wait().unwrap().is_none(), "it ended without a checkpoint");
    }
    broken.kill().and_then(|()| broken.wait()).unwrap();

    scratch.copy("fixtures/formats/bundle-2", "start");
    scratch.train("whole", &[]).finish().exits(0).says("has already finished");
    scratch.train("broken", &[]).finish().exits(0).says("Resuming");
    assert_eq!(record(&scratch, "broken")["best"], record(&scratch, "whole")["best"]);
}

#[test]
fn a_run_with_frozen_layers_needs_the_version_of_the_edition_that_it_began_from() {
    let scratch = Scratch::new();
    scratch.copy("fixtures/formats/bundle-2", "open");
    scratch.recipe("encoder = 'open'\nepochs = 8\nfrozen_layers = 1");
    let mut broken = scratch.train("run", &["--checkpoint-every", "1"]).spawn().unwrap();
    while !scratch.path("run/a/checkpoint.safetensors").exists() {
        assert!(broken.try_wait().unwrap().is_none(), "it ended without a checkpoint");
    }
    broken.kill().and_then(|()| broken.wait()).unwrap();

    std::fs::remove_dir_all(scratch.path("open")).unwrap();
    scratch
        .train("run", &[])
        .finish()
        .fails_with("put a copy of that release's models/open beside");
    scratch.copy("fixtures/formats/bundle-2", "open");
    scratch.train("run", &[]).finish().exits(0).says("Resuming");
}

#[test]
fn a_damaged_part_of_the_weights_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.copy("fixtures/formats/bundle-2", "bundle");
    assert_eq!(
        check(PLAIN, &["--model", scratch.path("bundle").to_str().unwrap()])[0]["flagged"],
        false
    );
    scratch.write("bundle/tiny/weights-2.bin", "cut");
    scratch.run(&["check", "--model", "bundle"]).fails_with("tiny/weights-2.bin is damaged");
}

#[test]
fn it_does_not_go_with_other_heads() {
    let scratch = Scratch::new();
    scratch.recipe("sentences = true\nhidden_layer = true");
    scratch.train("run", &[]).finish().fails_with("it needs mean pooling");
}
