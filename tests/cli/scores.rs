//! `score`, and `eval` and `predict` from saved scores.

use std::fs;

use serde_json::Value;

use crate::support::{Finish, Finished, Scratch, corpus, number, tests_folder};

fn eval(scratch: &Scratch, more: &[&str]) -> Finished {
    scratch.run(&[&["eval", "--data", &corpus(), "--format", "json"], more].concat())
}

/// A copy of the fixture, whose PCL scores are `pcl(whether the fixture's is high)`.
fn rescored(scratch: &Scratch, name: &str, pcl: fn(bool) -> f32) {
    scratch.copy("fixtures/formats/scores-1/tiny", name);
    scratch.rescore(name, |_, score| pcl(score > 0.5));
}

#[test]
fn scores_outlive_their_run_and_a_model_for_each_category_counts_as_one() {
    let (scratch, data) = (Scratch::new(), corpus());
    scratch.recipe("epochs = 8\nfeatures = true\ncategory_weight = 0\nspan_weight = 0\n[members.b]\nepochs = 8\ncategory = 'each'\npcl_weight = 0\nspan_weight = 0");
    scratch.write("prose.jsonl", r#"{"id": "p_0", "text": "These poor souls."}"#);
    scratch.train("run", &[]).finish().exits(0);
    let score = || {
        scratch.run(&[
            "score",
            "run",
            "--data",
            &data,
            "--out",
            "scores",
            "--transfer",
            "prose.jsonl",
        ])
    };
    scratch.run(&["score", "run", "--data", &data, "--out", "scores", "--splits", "dev"]).exits(0);
    assert!(!score().exits(0).says("train paragraphs").stderr.contains("dev paragraphs"));
    score().exits(0).says("`a` has already been scored");
    fs::remove_dir_all(scratch.path("run")).unwrap();

    let table = scratch.read("scores/b.compassion/scores.csv");
    let lines: Vec<_> = table.lines().collect();
    assert_eq!(
        lines[0],
        "id,split,pcl,unbalanced-power,shallow-solution,presupposition,authority-voice,metaphor,compassion,poorer-merrier"
    );
    assert!(
        lines.len() == 155
            && lines[154].starts_with("p_0,transfer,,,,,,,0.")
            && lines[154].ends_with(','),
        "{table}"
    );

    let [all, verdict, one] = ["scores", "scores/a", "scores/b.compassion"]
        .map(|scores| eval(&scratch, &["--scores", scores]).exits(0).json());
    assert!(
        number(&all["pcl"]["f1"]) > 0.9 && number(&all["categories"]["compassion"]["f1"]) > 0.8,
        "{all}"
    );
    assert_eq!(
        (&all["pcl"], &all["categories"]["compassion"]),
        (&verdict["pcl"], &one["categories"]["compassion"])
    );
    assert_eq!([&verdict["macro_f1"], &one["pcl"], &all["highlights"]], [&Value::Null; 3]);
    let f1s = all["categories"].as_object().unwrap().values().map(|figures| number(&figures["f1"]));
    assert!((f1s.sum::<f64>() / 7.0 - number(&all["macro_f1"]["value"])).abs() < 1e-9);

    let predict = |scores| {
        scratch.run(&[
            "predict", "--data", &data, "--split", "test", "--out", "out", "--scores", scores,
        ])
    };
    predict("scores/b.metaphor").fails_with("neither the verdict nor all seven");
    predict("scores").exits(0);
    assert_eq!(scratch.read("out/task1.txt"), "0\n1\n0\n");
}

#[test]
fn compressed_scores_hold_the_same_tables_and_take_more_splits() {
    let (scratch, run) = (Scratch::new(), tests_folder("fixtures/formats/run-1"));
    let score = |out, more: &[&str]| {
        scratch.run(&[&["score", &run, "--data", &corpus(), "--out", out], more].concat()).exits(0)
    };
    score("plain", &[]);
    score("packed", &["--splits", "train"]);
    score("packed", &["--splits", "train", "--compress"]).says("has already been scored");
    score("packed", &[]);
    assert_eq!(scratch.path("packed/tiny").read_dir().unwrap().count(), 4);
    for name in ["scores.csv", "words.csv", "metrics.jsonl"] {
        let file = fs::File::open(scratch.path(&format!("packed/tiny/{name}.gz"))).unwrap();
        let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap();
        assert_eq!(unpacked, scratch.read(&format!("plain/tiny/{name}")));
    }

    // Word scores may be absent, so an unpacked file must not pass for none.
    fs::remove_file(scratch.path("packed/tiny/words.csv.gz")).unwrap();
    scratch.write("packed/tiny/words.csv", scratch.read("plain/tiny/words.csv"));
    let figures = |scores| eval(&scratch, &["--scores", scores]).exits(0).json();
    assert_eq!(figures("packed"), figures("plain"));
    score("packed", &["--compress"]);

    fs::remove_file(scratch.path("packed/tiny/metrics.jsonl.gz")).unwrap();
    eval(&scratch, &["--scores", "packed", "--html", "report.html"]).exits(0);
    assert!(scratch.read("report.html").contains("no training log"));

    let whole = fs::read(scratch.path("packed/tiny/words.csv.gz")).unwrap();
    scratch.write("packed/tiny/words.csv.gz", &whole[..whole.len() - 20]);
    eval(&scratch, &["--scores", "packed"]).fails_with("words.csv.gz");
}

#[test]
fn the_ensemble_is_the_mean_and_its_gain_is_told_from_noise() {
    let scratch = Scratch::new();
    rescored(&scratch, "right", |high| if high { 1.0 } else { 0.0 });
    rescored(&scratch, "wrong", |high| if high { 0.25 } else { 0.5 });
    // The means are 0.625 and 0.25.
    for (choice, threshold) in [("middle", 0.4375), ("best", 0.625), ("half", 0.5)] {
        let figures =
            eval(&scratch, &["--scores", "right", "wrong", "--threshold", choice]).exits(0).json();
        assert_eq!(
            (number(&figures["pcl"]["threshold"]), number(&figures["pcl"]["f1"])),
            (threshold, 1.0)
        );
    }
    for (baseline, in_noise) in [("wrong", false), ("right", true)] {
        let text = scratch
            .run(&["eval", "--data", &corpus(), "--scores", "right", "--baseline", baseline])
            .exits(0)
            .stdout;
        let line = text.lines().find(|line| line.starts_with("PCL F1")).unwrap();
        assert!(
            line.contains(if in_noise {
                "+0.000 on the baseline"
            } else {
                "+0.500 on the baseline"
            }),
            "{line}"
        );
        assert_eq!(line.ends_with("inside the noise"), in_noise);
    }
}

#[test]
fn the_report_stands_alone_and_keeps_text_as_text() {
    let scratch = Scratch::new();
    rescored(&scratch, "right", |high| if high { 1.0 } else { 0.0 });
    rescored(&scratch, "wrong", |_| 0.5);
    scratch.copy("fixtures/corpus", "data");
    let file = "data/dontpatronizeme_pcl.tsv";
    scratch.write(file, scratch.read(file).replace("\tk\t", "\t<script>k\t"));
    scratch
        .run(&[
            "eval",
            "--data",
            "data",
            "--scores",
            "right",
            "--baseline",
            "wrong",
            "--html",
            "report.html",
        ])
        .exits(0);

    let html = scratch.read("report.html");
    assert!(
        html.contains("&lt;script&gt;k")
            && html.contains("Corrects the baseline (20)")
            && html.contains("&quot;no&quot;")
    );
    assert_eq!(html.matches("<svg").count(), 6);
    for absent in ["<script", "src=", "href=", "NaN"] {
        assert!(!html.contains(absent), "{absent}");
    }
}

#[test]
fn scores_that_do_not_fit_are_refused_by_name() {
    for (file, from, to, expected) in [
        ("scores/teacher.json", "\"format\": 1", "\"format\": 9", "has format 9"),
        ("scores/teacher.json", "\"dev\": \"", "\"dev\": \"0", "scores for other dev paragraphs"),
        ("scores/teacher.json", "\"dev\":", "\"transfer\":", "has no dev scores"),
        ("scores/scores.csv", ",dev,0.", ",dev,7.", "is not a score from 0 to 1"),
        ("scores/scores.csv", ",dev,0.0", ",transfer,0.0", "are missing or cut short"),
        ("scores/scores.csv", ",dev,", ",dove,", "the split must be"),
        ("scores/words.csv", " ", "0 ", "14 hexadecimal digits"),
    ] {
        let scratch = Scratch::new();
        scratch.copy("fixtures/formats/scores-1/tiny", "scores");
        scratch.write(file, scratch.read(file).replace(from, to));
        eval(&scratch, &["--scores", "scores"]).fails_with(expected);
    }
    eval(&Scratch::new(), &["--scores", "."]).fails_with("holds no scores");
}

#[test]
fn a_report_or_predictions_replace_only_their_like() {
    let (scratch, scores, corpus) =
        (Scratch::new(), tests_folder("fixtures/formats/scores-1"), corpus());
    let eval = ["eval", "--data", &corpus, "--scores", &scores, "--html", "report.html"];
    let predict =
        ["predict", "--data", &corpus, "--scores", &scores, "--split", "dev", "--out", "."];
    for (command, file) in [(&eval[..], "report.html"), (&predict, "task1.txt")] {
        scratch.run(command).exits(0);
        scratch.run(command).exits(0);
        scratch.write(file, format!("Mine. {}", scratch.read(file)));
        scratch.run(command).fails_with("may hold someone's work");
        assert!(scratch.read(file).starts_with("Mine."));
    }
}
