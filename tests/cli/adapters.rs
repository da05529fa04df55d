//! Training a low-rank adapter beside a frozen encoder.

use std::fs;

use eyelevel_core::network::Arrays;

use crate::support::{Finish, Scratch, corpus, number, record, tests_folder};

const ADAPTER: &str = "adapter = { rank = 4, alpha = 8 }";

/// The average precision of the exported run on validation.
fn exported(scratch: &Scratch, run: &str) -> f64 {
    scratch.run(&["export", run, "--data", &corpus(), "--out", "bundle"]).exits(0);
    let eval = [
        "eval",
        "--data",
        &corpus(),
        "--split",
        "validation",
        "--model",
        "bundle",
        "--format",
        "json",
    ];
    number(&scratch.run(&eval).exits(0).json()["average_precision"])
}

#[test]
fn a_run_stores_only_its_adapter_and_head_and_exports_the_whole_network_on_each_backend() {
    let scratch = Scratch::new();
    scratch.recipe(&format!("{ADAPTER}\nepochs = 4\nfrozen_layers = 1\nkeep = 'last'"));
    scratch.train("run", &[]).finish().exits(0);
    let bytes = fs::read(scratch.path("run/a/weights-epoch-4.safetensors")).unwrap();
    let stored = Arrays::from_safetensors("weights", &bytes).unwrap().0;
    let factors: Vec<_> = stored.iter().filter(|(name, _)| !name.starts_with("head.")).collect();
    assert_eq!(factors.len(), 8);
    for (name, factor) in factors {
        assert!(name.starts_with("layers.1.") && factor.shape.contains(&4), "{name}");
        assert!(factor.values.iter().any(|&value| value != 0.0), "{name}");
    }
    let validated = number(&record(&scratch, "run")["best"]["validation_average_precision"]);
    assert!(validated > 0.9 && (exported(&scratch, "run") - validated).abs() < 0.02);
}

#[test]
fn a_stored_one_opens_only_over_its_own_encoder() {
    let (scratch, run) = (Scratch::new(), tests_folder("fixtures/formats/run-2"));
    assert!(exported(&scratch, &run) > 0.9);

    scratch.copy("fixtures/formats/run-2", "moved");
    let export = ["export", "moved", "--data", &corpus(), "--out", "other"];
    scratch.run(&export).fails_with("cannot use the adapter in moved/a");
    let mut record = record(&scratch, "moved");
    record["base"]["encoder"] = tests_folder("reference/tiny-roberta").into();
    scratch.write("moved/a/run.json", record.to_string());
    scratch.run(&export).fails_with("is no longer the encoder that it was trained on");
}

#[test]
fn one_goes_on_from_a_finished_run_of_its_own_shape_and_inherits_its_sources() {
    let scratch = Scratch::new();
    scratch.write("more.jsonl", r#"{"text": "The market opens on Friday.", "label": 0}"#);
    scratch.recipe(&format!("{ADAPTER}\nepochs = 4\nlabelled = ['more.jsonl']"));
    scratch.train("first", &[]).finish().exits(0);
    let train = |run: &str, settings: &str| {
        let still = "epochs = 1\nlearning_rate = 1e-9\nhead_learning_rate = 1e-9";
        scratch.recipe(&format!("{still}\n{settings}"));
        scratch.train(run, &[]).finish()
    };
    let from_first = format!("{ADAPTER}\nadapter_from = 'first/a'");
    train("second", &from_first).exits(0);
    train("fresh", ADAPTER).exits(0);
    let [first, second, fresh] = ["first", "second", "fresh"]
        .map(|run| number(&record(&scratch, run)["best"]["validation_loss"]));
    assert!((first - second).abs() < 1e-4 && fresh > first + 0.1, "{first} {second} {fresh}");
    assert!(record(&scratch, "second")["sources"].to_string().contains("more.jsonl"));

    let plain = tests_folder("fixtures/formats/run-1/tiny");
    for (settings, expected) in [
        (from_first.replace("rank = 4", "rank = 2"), "that run's `adapter`"),
        (format!("{from_first}\nfrozen_layers = 1"), "that run's `frozen_layers`"),
        (format!("{from_first}\nsentences = true"), "that run's `pooling` and head"),
        (format!("{from_first}\nsplit = 'sapphire'"), "that run's `split`"),
        (from_first.replace("first/a", "first"), "holds no finished run"),
        (from_first.replace("first/a", &plain), "has no adapter"),
        ("adapter_from = 'first/a'".into(), "`adapter_from` needs an `adapter`"),
    ] {
        train("refused", &settings).fails_with(expected);
    }
    train("on-dev", &format!("{ADAPTER}\ntrain_on_dev = true")).exits(0);
    train("refused", &from_first.replace("first/a", "on-dev/a")).fails_with("would pass it on");
}

#[test]
fn one_that_cannot_work_is_refused() {
    let task =
        "intermediate = [{ corpus = 'sbic', file = 'f.csv', epochs = 1, learning_rate = 1 }]";
    for (settings, expected) in [
        ("adapter = { rank = 0, alpha = 8 }", "a rank from 1 to 256"),
        (&format!("{ADAPTER}\nencoder = 'shipped'"), "when the edition changes"),
        (&format!("{ADAPTER}\n{task}"), "cannot follow `intermediate` tasks"),
    ] {
        let scratch = Scratch::new();
        scratch.recipe(settings);
        scratch.train("run", &[]).finish().fails_with(expected);
    }
}
