//! The shipped model on the real corpus.

use serde_json::Value;

use crate::support::{Scratch, check, number, tests_folder};

fn real_corpus() -> String {
    std::env::var("EYELEVEL_DATA").expect("EYELEVEL_DATA names the corpus")
}

#[test]
#[ignore = "needs the corpus in EYELEVEL_DATA, and pool/ beside it"]
fn the_shipped_model_has_not_got_worse_on_validation() {
    let data = real_corpus();
    let (pool, labels) =
        (format!("{data}/../pool"), tests_folder("../models/labels/validation.jsonl"));
    let eval = ["eval", "--data", &data, "--split", "validation", "--format", "json"];
    let figures = Scratch::new()
        .run(&[&eval[..], &["--pool", &pool, "--prose", &labels]].concat())
        .exits(0)
        .json();
    let prose = &figures["prose"];
    for (figure, least) in [
        (&figures["average_precision"], 0.55),
        (&figures["pcl"]["f1"], 0.52),
        (&prose["pcl"]["f1"], 0.67),
        (&prose["sentences"]["f1"], 0.59),
        (&prose["key_words"]["f1"], 0.41),
        (&prose["named_in_all"]["precision"], 0.6),
    ] {
        assert!(number(figure) > least, "{figure} in {figures}");
    }

    // The page's About view shows this, for both kinds of validation together.
    let manifest: Value =
        serde_json::from_str(include_str!("../../models/shipped/manifest.json")).unwrap();
    let sum = |count: &dyn Fn([f64; 3]) -> f64| {
        let of =
            |it: &Value| count(["positives", "recall", "precision"].map(|name| number(&it[name])));
        of(&figures["pcl"]) + of(&prose["pcl"])
    };
    let hits = sum(&|[positives, recall, _]| positives * recall);
    for (name, found) in [
        ("precision", hits / sum(&|[positives, recall, precision]| positives * recall / precision)),
        ("recall", hits / sum(&|[positives, ..]| positives)),
    ] {
        let stated = number(&manifest["measured"][1][name]);
        assert!((stated - found).abs() < 0.02, "{name}: {stated} stated, {found} found");
    }
}

/// Retypes a paragraph of the corpus as a word processor would have it.
fn retype(paragraph: &str) -> String {
    let mut typed = String::new();
    let (mut in_quotes, mut glued) = (false, true);
    for token in paragraph.split(' ').filter(|&token| token != "<h>") {
        in_quotes ^= token == "\"";
        let (text, glue_before, glue_after) = match token {
            "\"" if in_quotes => ("“", false, true),
            "\"" => ("”", true, false),
            "--" => ("—", true, true),
            "..." => ("…", true, false),
            "&amp;" => ("&", false, false),
            "(" => (token, false, true),
            "," | "." | "?" | "!" | ":" | ";" | ")" | "n't" | "'s" | "'re" | "'m" | "'ve"
            | "'d" | "'ll" => (token, true, false),
            _ => (token, false, false),
        };
        typed += if glued || glue_before { "" } else { " " };
        typed += &text.replace('\'', "’");
        glued = glue_after;
    }
    typed
}

#[test]
#[ignore = "needs the corpus in EYELEVEL_DATA"]
fn real_paragraphs_get_the_same_verdict_however_they_are_spelt() {
    let data = real_corpus();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .has_headers(false)
        .from_path(format!("{data}/task4_test.tsv"))
        .unwrap();
    let corpus: Vec<String> = reader.records().map(|record| record.unwrap()[4].into()).collect();
    let typed: Vec<_> = corpus.iter().map(|paragraph| retype(paragraph)).collect();

    let canonical = |text: &String| eyelevel_core::text::Canonical::new(text).text().to_owned();
    let differing: Vec<_> = corpus
        .iter()
        .zip(&typed)
        .map(|(a, b)| (canonical(a), canonical(b)))
        .filter(|(a, b)| a != b)
        .collect();
    assert!(differing.is_empty(), "{} differ: {differing:#?}", differing.len());

    let scores = |paragraphs: &[String]| {
        check(&paragraphs[..384].join("\n\n"), &[])
            .iter()
            .map(|p| number(&p["score"]))
            .collect::<Vec<_>>()
    };
    let expected = scores(&corpus);
    assert_eq!((expected.len(), &scores(&typed)), (384, &expected));
}

#[test]
#[ignore = "needs prose/ beside EYELEVEL_DATA"]
fn ordinary_news_seldom_gets_a_term() {
    let news = format!("{}/../prose/ordinary-news.jsonl", real_corpus());
    let tiny = tests_folder("fixtures/formats/bundle-1");
    let summary =
        ["check", &news, "--column", "text", "--model", &tiny, "--summary", "--format", "json"];
    let all = &Scratch::new().run(&summary).json()["all"];
    assert!(
        number(&all["documents"]) > 600.0
            && 200.0 * number(&all["terms"]) <= number(&all["documents"]),
        "{all}"
    );
}
