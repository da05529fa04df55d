//! `augment`, and training on what it writes. The tiny models write nonsense, which is dropped.

use serde_json::Value;

use crate::support::{Finish, Finished, Scratch, corpus, log, number, tests_folder};

fn augment(scratch: &Scratch, back: &str, negatives: &str) -> Finished {
    let [out, back] =
        ["tiny-marian", back].map(|model| tests_folder(&format!("reference/{model}")));
    scratch.run(&[
        "augment",
        "--data",
        &corpus(),
        "--out",
        "fr.jsonl",
        "--to-french",
        &out,
        "--to-english",
        &back,
        "--negatives",
        negatives,
    ])
}

#[test]
fn a_file_that_was_cut_off_is_completed_and_has_training_rows_only() {
    let (whole, broken) = (Scratch::new(), Scratch::new());
    let counts =
        augment(&whole, "tiny-t5", "1000").exits(0).says("Translating 102 paragraphs").stdout;
    assert_eq!(counts.split(' ').filter_map(|word| word.parse::<usize>().ok()).sum::<usize>(), 102);

    augment(&broken, "tiny-t5", "5").exits(0);
    let part = broken.read("fr.jsonl");
    broken.write("fr.jsonl", &part.as_bytes()[..part.len() - 20]);
    augment(&broken, "tiny-t5", "1000")
        .exits(0)
        .says(&format!("with {} done before", part.lines().count() - 2));
    assert_eq!(broken.read("fr.jsonl"), whole.read("fr.jsonl"));
    augment(&broken, "tiny-t5", "1000").exits(0).says("Translating 0 paragraphs");

    let scores =
        std::fs::read_to_string(tests_folder("fixtures/formats/scores-1/tiny/scores.csv")).unwrap();
    for line in whole.read("fr.jsonl").lines().skip(1) {
        let entry: Value = serde_json::from_str(line).unwrap();
        assert!(scores.contains(&format!("\n{},train,", entry["id"].as_str().unwrap())), "{entry}");
    }
}

#[test]
fn what_cannot_work_is_refused_and_no_file_is_harmed() {
    let scratch = Scratch::new();
    augment(&scratch, "tiny-marian", "0").fails_with("in one direction only");
    augment(&scratch, "tiny-bert", "0").fails_with("choose a `marian` or `t5` model");
    scratch.write("fr.jsonl", "my notes\nunfinished");
    augment(&scratch, "tiny-t5", "0").fails_with("not a file of `eyelevel augment`");
    assert_eq!(scratch.read("fr.jsonl"), "my notes\nunfinished");
    scratch.write("fr.jsonl", r#"{"format": 1, "to_french": "x", "to_english": "y"}"#);
    augment(&scratch, "tiny-t5", "0").fails_with("was begun with `x` and `y`");
}

#[test]
fn backtranslations_1_adds_the_kept_training_rows() {
    let scratch = Scratch::new();
    // Beside two usable entries it has a dropped one, one of other text, and one of a validation row.
    for (out, setting, steps) in
        [("plain", "", 102), ("more", "augmented = 'backtranslations-1.jsonl'", 104)]
    {
        scratch.recipe(&format!("epochs = 1\nbatch_size = 1\n{setting}"));
        scratch.train(out, &["--extra", &tests_folder("fixtures/formats")]).finish().exits(0);
        assert_eq!(
            number(&log(&scratch, out).iter().rev().nth(1).unwrap()["step"]),
            f64::from(steps)
        );
    }
}
