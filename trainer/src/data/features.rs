//! The twelve sentence features of the UMass system.

use std::collections::HashSet;
use std::sync::LazyLock;

use eyelevel_core::Architecture;
use eyelevel_core::text::Canonical;
use harper_brill::{Tagger, UPOS, brill_tagger};
use rayon::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

pub const COUNT: usize = 12;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| stop_words::get("en").iter().copied().collect());

/// What the head of `architecture` takes for these paragraphs, one after another: often nothing.
pub fn for_network(architecture: &Architecture, paragraphs: &[Canonical]) -> Vec<f32> {
    if architecture.head.features == 0 {
        return Vec::new();
    }
    // A raw count of 80 words would drown hidden states, which are near 1.
    paragraphs.par_iter().flat_map_iter(|paragraph| measure(paragraph).map(f32::ln_1p)).collect()
}

/// Words, sentences, exclamation marks, question marks, commas, mean word length, mean sentence
/// length, nouns, verbs, adjectives, adverbs and stop words.
fn measure(paragraph: &Canonical) -> [f32; COUNT] {
    let text = paragraph.text();
    let words: Vec<_> =
        paragraph.words().iter().map(|word| &text[word.canonical_bytes.clone()]).collect();
    let sentences: Vec<_> = text.unicode_sentences().collect();
    let classes: Vec<_> = sentences
        .iter()
        .flat_map(|sentence| classify(&treebank_tokens(sentence)))
        .flatten()
        .collect();

    let marks = |mark: char| text.matches(mark).count() as f32;
    let in_class = |class: Class| classes.iter().filter(|&&found| found == class).count() as f32;
    let mean = |total: usize, count: usize| total as f32 / count.max(1) as f32;
    [
        words.len() as f32,
        sentences.len() as f32,
        marks('!'),
        marks('?'),
        marks(','),
        mean(words.iter().map(|word| word.chars().count()).sum(), words.len()),
        mean(words.len(), sentences.len()),
        in_class(Class::Noun),
        in_class(Class::Verb),
        in_class(Class::Adjective),
        in_class(Class::Adverb),
        words.iter().filter(|word| STOP_WORDS.contains(word.to_lowercase().as_str())).count()
            as f32,
    ]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Noun,
    Verb,
    Adjective,
    Adverb,
}

impl Class {
    fn of(tag: UPOS) -> Option<Self> {
        match tag {
            UPOS::NOUN | UPOS::PROPN => Some(Self::Noun),
            UPOS::VERB | UPOS::AUX => Some(Self::Verb),
            UPOS::ADJ => Some(Self::Adjective),
            UPOS::ADV => Some(Self::Adverb),
            _ => None,
        }
    }
}

fn classify(sentence: &[String]) -> Vec<Option<Class>> {
    let class = |(tag, token): (Option<UPOS>, &String)| match tag {
        Some(tag) => Class::of(tag),
        // Most words that the tagger has never seen are nouns or names.
        None => token.starts_with(char::is_alphabetic).then_some(Class::Noun),
    };
    brill_tagger().tag_sentence(sentence).into_iter().zip(sentence).map(class).collect()
}

/// Split as in the treebanks that the tagger learned from, where "can't" is "ca" and "n't".
fn treebank_tokens(sentence: &str) -> Vec<String> {
    let split = |token: &str| {
        let stem = ["n't", "'s", "'re", "'m", "'ve", "'d", "'ll"]
            .iter()
            .find_map(|ending| token.strip_suffix(ending));
        let (stem, ending) = token.split_at(stem.map_or(0, str::len));
        [stem.to_owned(), ending.to_owned()]
    };
    sentence.split_word_bounds().flat_map(split).filter(|token| !token.trim().is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_worked_example_and_an_empty_paragraph() {
        let text = Canonical::new("The old dog didn't run quickly, Zorblat! Is it hungry?");
        assert_eq!(measure(&text), [10.0, 2.0, 1.0, 1.0, 1.0, 4.2, 5.0, 2.0, 3.0, 2.0, 1.0, 4.0]);
        assert_eq!(measure(&Canonical::new("")), [0.0; COUNT]);
    }

    #[test]
    #[ignore = "needs ud-ewt/ beside EYELEVEL_DATA"]
    fn the_tagger_finds_the_four_classes_in_the_english_web_treebank() {
        let data = std::env::var_os("EYELEVEL_DATA").expect("EYELEVEL_DATA names the corpus");
        let path = Path::new(&data).join("../ud-ewt/en_ewt-ud-test.conllu");
        let treebank = std::fs::read_to_string(path).unwrap();
        let mut pairs = Vec::new();
        for sentence in treebank.split("\n\n") {
            let rows = sentence.lines().map(|line| line.split('\t').collect::<Vec<_>>());
            let gold = |tag: &str| serde_json::from_value(tag.into()).ok().and_then(Class::of);
            let (tokens, gold): (Vec<_>, Vec<_>) = rows
                .filter(|row| row[0].parse::<usize>().is_ok())
                .map(|row| (row[1].to_owned(), gold(row[3])))
                .unzip();
            pairs.extend(classify(&tokens).into_iter().zip(gold));
        }
        for class in [Class::Noun, Class::Verb, Class::Adjective, Class::Adverb] {
            let counts = crate::data::metrics::Counts::of(
                pairs.iter().map(|&(found, gold)| (found == Some(class), gold == Some(class))),
            );
            println!(
                "{class:?}: {} words, precision {:.3}, recall {:.3}",
                counts.actual,
                counts.precision(),
                counts.recall()
            );
            assert!(counts.f1() > 0.8, "{class:?}: {counts:?}");
        }
        let right = pairs.iter().filter(|(found, gold)| found == gold).count();
        println!("accuracy over {} tokens: {:.3}", pairs.len(), right as f64 / pairs.len() as f64);
    }
}
