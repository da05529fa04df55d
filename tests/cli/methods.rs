//! The papers' methods, each run from a recipe on the made-up corpus.

use std::fs;

use eyelevel_core::network::Arrays;
use serde_json::Value;

use crate::support::{Finish, Scratch, check, corpus, log, number, record, tests_folder};

fn weights(scratch: &Scratch, folder: &str) -> Arrays {
    let record: Value = serde_json::from_str(&scratch.read(&format!("{folder}/run.json"))).unwrap();
    let file = format!("{folder}/weights-epoch-{}.safetensors", record["best"]["epoch"]);
    Arrays::from_safetensors(&file, &fs::read(scratch.path(&file)).unwrap()).unwrap()
}

#[test]
fn every_encoder_learns_with_capsules_and_runs_from_a_bundle_on_each_backend() {
    for encoder in ["tiny-mpnet", "tiny-deberta"] {
        let (scratch, data) = (Scratch::new(), corpus());
        let encoder = tests_folder(&format!("reference/{encoder}"));
        scratch.recipe(&format!(
            "encoder = '{encoder}'\nepochs = 12\nkeep = 'loss'\nsplit = 'sapphire'\nlowercase = true\nhidden_layer = true\n\
             capsules = {{ count = 3, width = 4, iterations = 3 }}"
        ));
        scratch.train("run", &[]).finish().exits(0);
        scratch.run(&["export", "run", "--data", &data, "--out", "bundle"]).exits(0);
        let arguments = [
            "eval",
            "--data",
            &data,
            "--model",
            "bundle",
            "--split",
            "validation",
            "--format",
            "json",
        ];
        let figures = scratch.run(&arguments).exits(0).json();
        assert_eq!(figures["paragraphs"], 24);
        assert!(number(&figures["pcl"]["f1"]) > 0.9, "{figures}");

        let bundle = scratch.path("bundle").display().to_string();
        let paragraphs =
            check("The bus opens today.\n\nTHE BUS OPENS TODAY.", &["--model", &bundle]);
        assert_eq!(paragraphs[0]["score"], paragraphs[1]["score"]);
    }
}

#[test]
fn members_that_a_bundle_cannot_hold_are_refused_with_the_way_out() {
    let scratch = Scratch::new();
    scratch.recipe("epochs = 1\nfeatures = true\n[members.b]\nepochs = 1\nspan_weight = 0\n[members.c]\nepochs = 1\n[members.d]\nlike = 'c'\nsplit = 'sapphire'");
    scratch.train("run", &[]).finish().exits(0);
    let export = |runs: &[&str]| {
        scratch.run(&[&["export", "--data", &corpus(), "--out", "bundle"], runs].concat())
    };
    export(&["run/a"]).fails_with("by distillation");
    export(&["run/b"]).fails_with("all three outputs");
    export(&["run/c", "run/d"]).fails_with("hold out different validation paragraphs");
}

#[test]
fn a_chain_of_tasks_hands_on_its_encoder_and_is_shared_between_members() {
    let scratch = Scratch::new();
    let lines =
        |line: fn(usize, bool) -> String| (0..40).map(|n| line(n, n % 2 == 0)).collect::<String>();
    scratch.write(
        "sbic.csv",
        "post,offensiveYN\n".to_owned()
            + &lines(|n, label| format!("the bus {n},{}\n", u8::from(label))),
    );
    scratch.write(
        "talk.jsonl",
        lines(|n, label| format!("{{\"quotedpost\": \"a road {n}\", \"label\": {label}}}\n")),
    );
    let task = |corpus, file| {
        format!("{{ corpus = '{corpus}', file = '{file}', epochs = 2, learning_rate = 1e-2 }}")
    };
    let tasks = [task("sbic", "sbic.csv"), task("talkdown", "talk.jsonl")].join(", ");
    // At this rate, the encoder stays as the last task left it.
    scratch.recipe(&format!("epochs = 1\nlearning_rate = 1e-30\nintermediate = [{tasks}]\n[members.b]\nlike = 'a'\nfeatures = true"));
    scratch
        .train("run", &["--extra", "."])
        .finish()
        .exits(0)
        .says("`talkdown` has already finished");

    let folders = scratch.path("run/.intermediate").read_dir().unwrap();
    let mut stages: Vec<_> =
        folders.map(|entry| entry.unwrap().path().display().to_string()).collect();
    stages.sort();
    let [first, second] = &stages[..] else { panic!("{stages:?}") };
    let [first, second, member] =
        [first, second, "run/a"].map(|folder| weights(&scratch, folder).0);
    let name = "layers.1.mix.weight";
    assert!(member[name] == second[name] && second[name] != first[name]);
}

#[test]
fn a_sweep_keeps_its_best_trial_and_is_not_run_twice() {
    let scratch = Scratch::new();
    scratch.recipe("epochs = 6\nkeep = 'loss'\nhead_learning_rate = false\nsweep.learning_rate = [1e-8, 1e-2, 1e-7]");
    scratch
        .train("run", &[])
        .finish()
        .exits(0)
        .says("The best trial for `a` has learning_rate = 0.01");
    assert_eq!(record(&scratch, "run")["identity"]["settings"]["learning_rate"], 0.01);
    assert!(weights(&scratch, "run/a") == weights(&scratch, "run/a/trial-2"));
    assert!(!scratch.train("run", &[]).finish().exits(0).stderr.contains("Training"));
    scratch.run(&["export", "run", "--data", &corpus(), "--out", "bundle"]).exits(0);
}

#[test]
fn the_rate_is_cut_on_a_plateau_and_the_least_loss_is_kept() {
    let scratch = Scratch::new();
    // Targets that are the wrong way round make the validation loss rise.
    scratch.recipe("epochs = 6\nwarmup = 0\nkeep = 'loss'\nplateau = { factor = 0.5, patience = 1 }\nlabel_targets = [1, 1, 0, 0, 0]");
    scratch.train("run", &[]).finish().exits(0);
    let (mut least, mut rate) = (f64::INFINITY, 5e-3);
    for line in log(&scratch, "run") {
        match line["validation_loss"].as_f64() {
            Some(loss) if loss < least => least = loss,
            Some(_) => rate /= 2.0,
            None => assert_eq!(line["learning_rate"], rate),
        }
    }
    assert!(rate < 2e-3);
    assert_eq!(record(&scratch, "run")["best"]["validation_loss"], least);
}

#[test]
fn a_model_trained_on_dev_gets_no_dev_scores_but_can_make_a_submission() {
    let (scratch, data) = (Scratch::new(), corpus());
    scratch.recipe("epochs = 1\nbatch_size = 1\ntrain_on_dev = true");
    scratch.train("run", &[]).finish().exits(0).says("step 1/131:");
    scratch.run(&["export", "run", "--data", &data, "--out", "bundle"]).exits(0);
    scratch.run(&["score", "run", "--data", &data, "--out", "scores"]).exits(0);
    assert!(!scratch.read("scores/a/scores.csv").contains(",dev,"));
    for source in [["--model", "bundle"], ["--scores", "scores"]] {
        let run =
            |arguments: &[&str]| scratch.run(&[arguments, &["--data", &data], &source].concat());
        run(&["eval"]).fails_with("was trained on the dev split");
        run(&["eval", "--split", "validation"]).exits(0);
        run(&["predict", "--split", "test", "--out", "submission"]).exits(0).says("Wrote 3 lines");
    }
}
