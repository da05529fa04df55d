//! The shipped model on the real corpus.

use serde_json::Value;

use crate::support::{Scratch, check, number};

fn real_corpus() -> String {
    std::env::var("EYELEVEL_DATA").expect("EYELEVEL_DATA names the corpus")
}

#[test]
#[ignore = "needs the corpus in EYELEVEL_DATA"]
fn the_shipped_model_has_not_got_worse_on_validation() {
    let data = real_corpus();
    let figures = Scratch::new()
        .run(&["eval", "--data", &data, "--split", "validation", "--format", "json"])
        .exits(0)
        .json();
    assert!(
        number(&figures["average_precision"]) > 0.58 && number(&figures["pcl"]["f1"]) > 0.54,
        "{figures}"
    );

    // The page's About view shows these.
    let manifest: Value =
        serde_json::from_str(include_str!("../../models/shipped/manifest.json")).unwrap();
    for (level, name) in (0..3).flat_map(|level| [(level, "precision"), (level, "recall")]) {
        let [stated, found] =
            [&manifest["measured"], &figures["sensitivities"]].map(|it| number(&it[level][name]));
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
