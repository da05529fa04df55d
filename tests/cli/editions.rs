//! Which edition is used, and what the research edition says of itself.

use crate::support::{Finish, Scratch, corpus};

const DRAFT: &str = "These poor souls have nothing, and it is up to us to give them hope.";
const NOTICE: &str = "research use only";

#[test]
fn the_default_is_open_but_on_the_corpus_and_stored_names_still_work() {
    let scratch = Scratch::new();
    let model = |arguments: &[&str]| {
        let report = scratch.run(&[arguments, &["--format", "json"]].concat()).exits(0).json();
        report["model"].as_str().unwrap().to_owned()
    };
    let [open, research] = [eyelevel::open_edition_for_any_use(), eyelevel::open_shipped_bundle()]
        .map(|checker| checker.unwrap().manifest().title());
    assert_eq!(model(&["check"]), open);
    assert_eq!(model(&["check", "--model", "research"]), research);
    assert_eq!(model(&["check", "--model", "shipped"]), research);

    let figures = scratch.run(&["eval", "--data", &corpus(), "--format", "json"]).exits(0).json();
    assert_eq!([&figures["model"], &figures["sensitivity"]], [&research, "high"]);
    let predict = |out: &str, more: &[&str]| {
        let arguments = ["predict", "--data", &corpus(), "--split", "dev", "--out", out];
        scratch.run(&[&arguments, more].concat()).exits(0).says(NOTICE);
        scratch.read(&format!("{out}/task2.txt"))
    };
    assert_eq!(predict("a", &[]), predict("b", &["--model", "research", "--sensitivity", "high"]));
}

#[test]
fn all_that_the_research_edition_prints_says_so_and_nothing_that_the_open_one_does() {
    let formats = ["text", "json", "jsonl", "html", "github"].map(|it| vec!["--format", it]);
    let summaries = ["text", "json", "csv"].map(|it| vec!["--summary", "--format", it]);
    for flags in formats.into_iter().chain(summaries) {
        for edition in ["open", "research"] {
            let arguments = [&["check", "--model", edition], &flags[..]].concat();
            let finished = Scratch::new().command(&arguments).finish_with(DRAFT).exits(1);
            let says = [&finished.stdout, &finished.stderr].map(|it| it.contains(NOTICE));
            assert_eq!(says, [edition == "research"; 2], "{arguments:?}: {}", finished.stdout);
        }
    }
}
