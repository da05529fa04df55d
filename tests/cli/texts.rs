//! `score` on any text, in shards, and students that learn from it.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::support::{Finish, Finished, Scratch, corpus, log, record, tests_folder};

fn score(scratch: &Scratch, more: &[&str]) -> Finished {
    scratch.run(
        &[&["score", &tests_folder("fixtures/formats/run-1"), "--out", "teachers"], more].concat(),
    )
}

/// The id and the verdict of every row of a member's shards, by id.
fn saved(scratch: &Scratch, member: &str) -> Vec<(String, bool)> {
    let mut rows = Vec::new();
    for entry in scratch.path(&format!("teachers/{member}/texts")).read_dir().unwrap() {
        let (packed, mut table) = (std::fs::read(entry.unwrap().path()).unwrap(), String::new());
        GzDecoder::new(&packed[..]).read_to_string(&mut table).unwrap();
        for cells in table.lines().skip(1).map(|line| Vec::from_iter(line.split(','))) {
            rows.push((cells[0].to_owned(), cells[2].parse::<f32>().unwrap() > 0.5));
        }
    }
    rows.sort();
    rows
}

#[test]
fn shards_cover_an_archive_once_and_a_second_call_adds_only_what_is_new() {
    let scratch = Scratch::new();
    let rows = (10..30).map(|n| format!("a{n},The market opens on Friday {n}.\n"));
    scratch.write(
        "archive.csv",
        format!("ref,body\n=1,We must thank these poor souls.\n{}", String::from_iter(rows)),
    );
    let archive = ["--text", "archive.csv", "--column", "body", "--id-column", "ref"];

    score(&scratch, &[&archive[..], &["--shard", "1/2"]].concat()).exits(0);
    assert!((1..21).contains(&saved(&scratch, "tiny").len()));
    score(&scratch, &[&archive[..], &["--shard", "2/2"]].concat()).exits(0);
    let all = saved(&scratch, "tiny");
    assert_eq!(
        (all.len(), &all[0], &all[1]),
        (21, &("'=1#1".into(), true), &("a10#1".into(), false))
    );
    score(&scratch, &archive).exits(0).says("already been scored");

    scratch.write("draft.md", "The market opens on Friday 10.\n\nThe *council* meets today.");
    score(&scratch, &["--text", "draft.md"]).exits(0).says("1 new paragraph");
    assert_eq!(saved(&scratch, "tiny")[21..], [("draft.md#2".into(), false)]);
}

#[test]
fn what_cannot_be_scored_is_refused() {
    for (flags, expected) in [
        (&["--text", "gone.txt"][..], "cannot read gone.txt"),
        (&["--text", "a.txt", "--shard", "3/2"], "I from 1 to N"),
        (&[], "--data"),
    ] {
        score(&Scratch::new(), flags).fails_with(expected);
    }
}

#[test]
fn a_saved_adapter_scores_more_text_without_its_run() {
    let scratch = Scratch::new();
    scratch.recipe("adapter = { rank = 4, alpha = 8 }\nepochs = 1");
    scratch.train("run", &[]).finish().exits(0);
    scratch.run(&["score", "run", "--data", &corpus(), "--out", "teachers", "--compress"]).exits(0);
    scratch.write("draft.txt", "The market opens today. We must thank these poor souls.");
    let shard = |run: &str, out: &str| {
        scratch.run(&["score", run, "--text", "draft.txt", "--out", out]).exits(0);
        let mut shards = scratch.path(&format!("{out}/a/texts")).read_dir().unwrap();
        std::fs::read(shards.next().unwrap().unwrap().path()).unwrap()
    };
    let from_the_run = shard("run", "direct");
    std::fs::remove_dir_all(scratch.path("run")).unwrap();
    assert_eq!(shard("teachers", "teachers"), from_the_run);
    scratch.run(&["eval", "--data", &corpus(), "--scores", "teachers"]).exits(0);
}

#[test]
fn a_student_learns_from_the_pool_but_for_its_held_out_documents() {
    let scratch = Scratch::new();
    scratch.copy("fixtures/prose", ".");
    score(&scratch, &["--data", &corpus()]).exits(0);
    let train = |run: &str, unlabelled: bool| {
        let prose = format!(
            "prose = {{ pool = 'pool', labels = ['train.jsonl'], unlabelled = {unlabelled} }}"
        );
        scratch.recipe(&format!("epochs = 1\nteachers = ['teachers']\n{prose}"));
        scratch.train(run, &["--extra", "."]).finish()
    };
    train("early", true).fails_with("have scored none of the pool");

    score(&scratch, &["--pool", "pool"]).exits(0);
    let ids: Vec<_> = saved(&scratch, "tiny").into_iter().map(|(id, _)| id).collect();
    assert_eq!(ids, ["appeals-1", "appeals-2", "news-1", "news-4"]);
    let [without, with] = [("without", false), ("with", true)].map(|(run, unlabelled)| {
        train(run, unlabelled).exits(0);
        log(&scratch, run).iter().filter_map(|line| line["tokens"].as_u64()).sum::<u64>()
    });
    assert!(without < with);
}

#[test]
fn labelled_prose_is_mixed_with_the_teachers_scores_only_if_the_recipe_says_so() {
    let scratch = Scratch::new();
    scratch.copy("fixtures/prose", ".");
    score(&scratch, &["--data", &corpus()]).exits(0);
    let train = |run: &str, taught: bool| {
        let prose =
            format!("prose = {{ pool = 'pool', labels = ['train.jsonl'], taught = {taught} }}");
        scratch.recipe(&format!("epochs = 1\nteachers = ['teachers']\n{prose}"));
        scratch.train(run, &["--extra", "."]).finish()
    };
    let targets = |run: &str, taught: bool| {
        train(run, taught).exits(0);
        record(&scratch, run)["identity"]["inputs_sha256"].as_str().unwrap().to_owned()
    };
    train("early", true).fails_with("none of the pool's labelled paragraphs");
    let unscored = targets("unscored", false);

    score(&scratch, &["--pool", "pool"]).exits(0);
    assert_eq!(targets("scored", false), unscored);
    assert_ne!(targets("taught", true), unscored);
}
