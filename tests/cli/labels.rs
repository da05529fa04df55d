//! The model-labelled real prose in models/labels/, against the pool that it points into.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use eyelevel_core::Category;
use eyelevel_core::bundle::sha256_hex;
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::tests_folder;

#[derive(Deserialize)]
struct PoolParagraph {
    id: String,
    doc: String,
    text: String,
}

/// With no other fields, so that no text can be committed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Label {
    id: String,
    label: String,
    #[serde(default)]
    sentences: Vec<Sentence>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sentence {
    start: usize,
    end: usize,
    categories: Vec<Category>,
    key_words: Vec<KeyWords>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeyWords {
    start: usize,
    end: usize,
}

fn lines<T: DeserializeOwned>(source: impl Read) -> Vec<T> {
    let text = std::io::read_to_string(source).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs pool/ beside EYELEVEL_DATA"]
fn each_marks_whole_words_in_a_pool_document_of_its_own_split() {
    let data = std::env::var_os("EYELEVEL_DATA").expect("EYELEVEL_DATA names the corpus");
    let files = fs::read_dir(Path::new(&data).join("../pool")).unwrap();
    let pool: HashMap<_, _> = files
        .flat_map(|file| lines(GzDecoder::new(File::open(file.unwrap().path()).unwrap())))
        .map(|paragraph: PoolParagraph| (paragraph.id.clone(), paragraph))
        .collect();

    for (file, buckets) in [
        ("test", 0..12),
        ("validation", 12..22),
        ("validation-rest", 12..22),
        ("second-pass", 0..22),
        ("train-open", 22..100),
        ("train-flagged", 22..100),
        ("train-likely", 22..100),
        ("train-wider", 22..100),
        ("train-close", 22..100),
    ] {
        let file = File::open(tests_folder(&format!("../models/labels/{file}.jsonl"))).unwrap();
        for Label { id, label, sentences } in lines(file) {
            let PoolParagraph { doc, text, .. } = &pool[&id];
            let hash = sha256_hex(format!("221:{doc}").as_bytes());
            assert!(
                buckets.contains(&(u32::from_str_radix(&hash[..8], 16).unwrap() % 100)),
                "{id}"
            );
            let expected: &[_] =
                if sentences.is_empty() { &["plain", "unsure"] } else { &["patronizing"] };
            assert!(expected.contains(&label.as_str()), "{id}");

            let chars: Vec<char> = text.chars().collect();
            let splits_word = |at: usize| {
                at > 0
                    && chars
                        .get(at - 1..=at)
                        .is_some_and(|it| it.iter().all(|it| it.is_alphanumeric()))
            };
            for Sentence { start, end, categories, key_words } in sentences {
                assert!(end <= chars.len() && (1..=2).contains(&categories.len()), "{id}");
                assert!((1..=3).contains(&key_words.len()), "{id}");
                for words in key_words {
                    assert!(
                        start <= words.start && words.start < words.end && words.end <= end,
                        "{id}"
                    );
                    assert!(!splits_word(words.start) && !splits_word(words.end), "{id}");
                }
            }
        }
    }
}
