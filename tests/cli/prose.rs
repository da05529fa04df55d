//! Measuring and training on labelled real prose.

use serde_json::json;

use crate::support::{Finish, Scratch, corpus, log, number, record, tests_folder};

fn with_prose() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("fixtures/prose", ".");
    scratch
}

fn eval(scratch: &Scratch, labels: &str) -> crate::support::Finished {
    let model = tests_folder("fixtures/formats/bundle-1");
    scratch
        .run(&["eval", "--model", &model, "--prose", labels, "--pool", "pool", "--format", "json"])
}

#[test]
fn eval_reports_by_source_and_leaves_out_the_unsure() {
    let figures = &eval(&with_prose(), "train.jsonl").exits(0).json()["prose"];
    assert_eq!((&figures["paragraphs"], &figures["pcl"]["f1"]), (&json!(2), &json!(1.0)));
    let positives =
        ["appeals", "news"].map(|source| number(&figures["sources"][source]["positives"]));
    assert_eq!(positives, [1.0, 0.0]);
}

#[test]
fn labels_that_do_not_fit_the_pool_are_refused_by_paragraph() {
    let scratch = with_prose();
    let good = scratch.read("train.jsonl");
    for (from, to, expected) in [
        ("news-1", "news-9", r#""news-9": the pool lacks it"#),
        ("news-1", "appeals-2", "labelled twice"),
        (r#""end": 53"#, r#""end": 54"#, "lies outside its text"),
        ("patronizing", "plain", "and no others do"),
        ("unsure", "maybe", "line 2"),
    ] {
        scratch.write("wrong.jsonl", good.replace(from, to));
        eval(&scratch, "wrong.jsonl").fails_with(expected);
    }
}

#[test]
fn a_run_learns_from_it_and_takes_its_terms_but_never_a_held_out_document() {
    let scratch = with_prose();
    let tokens = |run: &str, settings: &str| {
        scratch.recipe(&format!("epochs = 1\n{settings}"));
        scratch.train(run, &["--extra", "."]).finish().exits(0);
        log(&scratch, run).iter().filter_map(|line| line["tokens"].as_u64()).sum::<u64>()
    };
    assert!(
        tokens("without", "")
            < tokens("with", "prose = { pool = 'pool', labels = ['train.jsonl'] }")
    );
    assert!(record(&scratch, "with")["terms"].as_str().unwrap().contains("real prose"));

    scratch.write("train.jsonl", scratch.read("train.jsonl").replace("news-1", "news-2"));
    scratch.train("leaky", &["--extra", "."]).finish().fails_with("kept for test or validation");
}

#[test]
fn a_validation_paragraph_is_not_learned_from_under_another_name() {
    let scratch = with_prose();
    let tokens = |run: &str, text: &str| {
        scratch.write("own.jsonl", json!({"text": text, "label": false}).to_string());
        let prose = "prose = { pool = 'pool', labels = [], validation = 'validation.jsonl' }";
        scratch.recipe(&format!("epochs = 1\nlabelled = ['own.jsonl']\n{prose}"));
        scratch.train(run, &["--extra", "."]).finish().exits(0);
        log(&scratch, run).iter().filter_map(|line| line["tokens"].as_u64()).sum::<u64>()
    };
    assert!(tokens("same", "The library opens today.") < tokens("other", "It opens."));
}

#[test]
fn only_validation_documents_validate_a_run_or_calibrate_a_bundle() {
    let scratch = with_prose();
    let run = tests_folder("fixtures/formats/run-1");
    let export = |labels: &str| {
        scratch.run(&[
            "export",
            &run,
            "--data",
            &corpus(),
            "--pool",
            "pool",
            "--prose",
            labels,
            "--out",
            "b",
        ])
    };
    scratch.write("test.jsonl", r#"{"id": "news-2", "label": "plain"}"#);
    for labels in ["train.jsonl", "test.jsonl"] {
        export(labels).fails_with("not for validation");
        scratch
            .recipe(&format!("prose = {{ pool = 'pool', labels = [], validation = '{labels}' }}"));
        scratch.train("run", &["--extra", "."]).finish().fails_with("not for validation");
    }
    export("validation.jsonl").exits(0).says("Scoring 19 validation paragraphs");
}
