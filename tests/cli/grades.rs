//! Training, calibrating and measuring on grades from 0 to 9.

use eyelevel::open_bundle;
use eyelevel_core::network::HABITS;
use eyelevel_core::text::Canonical;
use serde_json::{Value, json};

use crate::support::{Finish, Scratch, check, corpus, number};

const PLAIN: &str = "The market opens on Friday.";
/// Each with its grade. The first three are what high, normal and low sensitivity should just find.
const GRADED: [(&str, u8); 5] = [
    ("Families plan the school.", 3),
    ("A new report was in today.", 5),
    ("We must thank these poor souls.", 8),
    ("The council meets today.", 1),
    (PLAIN, 0),
];

/// The same paragraphs in a training and in a validation document, with a plain sentence on either side.
fn with_grades() -> Scratch {
    let scratch = Scratch::new();
    let mut pool = String::new();
    for (file, doc, copies) in [("train", "doc1", 16), ("validation", "doc14", 15)] {
        let mut labels = String::new();
        for (at, (sentence, grade)) in GRADED.into_iter().cycle().take(5 * copies).enumerate() {
            let (id, before) = (format!("{file}-{at}"), format!("{PLAIN} ").repeat(at % 2));
            let after = if file == "train" { "" } else { " The market opens today." };
            let text = format!("{before}{sentence}{after}");
            pool += &format!("{}\n", json!({"id": id, "doc": doc, "text": text}));
            let (start, end) = (before.len(), before.len() + sentence.len());
            let poor =
                Vec::from_iter(text.find("poor").map(|at| json!({"start": at, "end": at + 4})));
            let habit = if poor.is_empty() { "lecture" } else { "poor-souls" };
            let fault = json!({"start": start, "end": end, "categories": ["compassion"], "key_words": poor, "habit": habit, "cut": poor});
            let reworded =
                (start > 0).then(|| json!({"start": 0, "end": start - 1, "text": PLAIN}));
            labels += &format!(
                "{}\n",
                json!({"id": id, "grade": grade, "sentences": [fault], "reworded": reworded})
            );
        }
        scratch.write(&format!("{file}.jsonl"), labels);
    }
    scratch.write("pool.jsonl", pool);
    scratch
}

#[test]
fn each_sensitivity_finds_its_own_grades_and_advice_is_learned_on_each_backend() {
    let scratch = with_grades();
    scratch.recipe(
        "sentences = true\nadvice = true\nexit_weight = 0.1\nrounded = true\nepochs = 12\nkeep = 'last'\ndropout = 0.0
        recombine = { buried = 80 }
        prose = { pool = 'pool.jsonl', labels = ['train.jsonl'], validation = 'validation.jsonl' }",
    );
    scratch.run(&["train", "recipe.toml", "--out", "run"]).exits(0);
    let prose = ["--prose", "validation.jsonl", "--pool", "pool.jsonl"];
    scratch.run(&[&["export", "run", "--out", "bundle"], &prose[..]].concat()).exits(0);

    let bundle = scratch.path("bundle");
    let text =
        GRADED.map(|(sentence, _)| format!("{sentence} The market opens today.")).join("\n\n");
    for (sensitivity, least) in [("low", 6), ("normal", 4), ("high", 3)] {
        let found =
            check(&text, &["--model", bundle.to_str().unwrap(), "--sensitivity", sensitivity]);
        let flagged = Vec::from_iter(found.iter().map(|it| it["flagged"] == true));
        assert_eq!(flagged, GRADED.map(|(_, grade)| grade >= least), "at {sensitivity}");
    }

    let checker = open_bundle(&bundle).unwrap();
    let scores =
        burn_core::tensor::read_sync(checker.score(&[Canonical::new(GRADED[2].0)])).unwrap();
    let above_half =
        |scores: &[f32]| Vec::from_iter((0..scores.len()).filter(|&at| scores[at] > 0.5));
    let habits = above_half(&scores[0].sentences[0].habits);
    assert_eq!(Vec::from_iter(habits.iter().map(|&at| HABITS[at])), ["poor-souls"]);
    assert_eq!(above_half(&scores[0].cuts), [4]);

    let eval = ["eval", "--model", "bundle", "--format", "json", "--data", &corpus()];
    let figures = scratch.run(&[&eval[..], &prose].concat()).exits(0).json();
    let (on_prose, share) =
        (&figures["prose"], |count: u8, of: u8| json!({"count": count, "of": of}));
    assert_eq!([&figures["sensitivity"], &on_prose["sensitivity"]], ["high", "normal"]);
    assert_eq!(
        [&on_prose["clear_found"], &on_prose["flags_graded_plain"]],
        [&share(30, 30), &share(0, 30)]
    );
    assert_eq!(on_prose["habits_right"], share(45, 45));
    assert_eq!(figures["behaviour"]["reworded"]["neighbours_kept"], share(15, 15));
    let positives = |level: &Value| number(&level["positives"]);
    assert!(
        on_prose["sensitivities"].as_array().unwrap().iter().map(positives).eq([15.0, 30.0, 45.0])
    );
}

#[test]
fn a_grade_off_the_scale_or_beside_a_label_is_refused() {
    let scratch = with_grades();
    let good = scratch.read("train.jsonl");
    for (from, to, cause) in [
        (r#""grade":8"#, r#""grade":10"#, "is not from 0 to 9"),
        (
            r#""grade":8"#,
            r#""grade":8,"label":"plain""#,
            "either a `grade` from 0 to 9 or a `label`",
        ),
        ("lecture", "sermon", r#"the habit "sermon" is not"#),
        (r#""end":26"#, r#""end":999"#, "lies outside its text"),
    ] {
        scratch.write("wrong.jsonl", good.replace(from, to));
        scratch.run(&["eval", "--prose", "wrong.jsonl", "--pool", "pool.jsonl"]).fails_with(cause);
    }
}

#[test]
fn advice_and_exits_need_a_head_that_scores_sentences() {
    let scratch = Scratch::new();
    for setting in ["advice = true", "exit_weight = 0.1"] {
        scratch.recipe(setting);
        scratch.train("run", &[]).finish().fails_with("needs `sentences");
    }
}
