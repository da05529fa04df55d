//! The sentences of canonical text.

use eyelevel_core::text::Canonical;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn titles_initials_and_attributions_do_not_end_one() {
    for expected in [
        &["Dr. Rao met John F. Oduya.", "So did I.", "It cost 3.5 million."][..],
        &["\"Why?\" she asked.", "\"Go home.\"", "They went"],
        &["* * * Is it? !", "Yes."],
    ] {
        let canonical = Canonical::new(&expected.join(" "));
        let sentences = canonical.sentences().into_iter();
        let found: Vec<_> =
            sentences.map(|it| canonical.text()[it.canonical_bytes].trim()).collect();
        let expected: Vec<_> =
            expected.iter().map(|it| Canonical::new(it).text().to_owned()).collect();
        assert_eq!(found, expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(221), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_word_is_in_exactly_one(text in "(\\PC{1,3}|[A-Za-z]{1,5}| |[.?!\"] |Mr\\. ){0,40}") {
        let canonical = Canonical::new(&text);
        let sentences = canonical.sentences();
        prop_assert!(sentences.iter().all(|sentence| !sentence.words.is_empty()));
        prop_assert!(sentences.into_iter().flat_map(|sentence| sentence.words).eq(0..canonical.words().len()));
    }
}
