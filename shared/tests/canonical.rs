//! Canonical text: every spelling of a paragraph comes out the same.

use eyelevel_core::text::Canonical;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn canonical(text: &str) -> String {
    Canonical::new(text).text().into()
}

fn original_words(text: &str) -> Vec<String> {
    let slice =
        |chars: std::ops::Range<usize>| text.chars().skip(chars.start).take(chars.len()).collect();
    Canonical::new(text).words().iter().map(|word| slice(word.original_chars.clone())).collect()
}

#[test]
fn the_corpus_and_a_journalist_spell_the_same_text() {
    for (corpus, typed, expected) in [
        (
            "We 're sure they do n't , ca n't or wo n't .",
            "We’re sure they don’t, can’t or won’t.",
            "We're sure they don't, can't or won't.",
        ),
        (
            r#"She said , " It 's fine . " Then she left ."#,
            "She said, “It’s fine.” Then she left.",
            r#"She said, "It's fine." Then she left."#,
        ),
        (
            "The tenants ' union -- a small one -- agreed",
            "The tenants’ union—a small one—agreed",
            "The tenants' union - a small one - agreed",
        ),
        (
            "A ' fair deal ' for all - now",
            "A ‘fair deal’ for all – now",
            "A 'fair deal' for all - now",
        ),
        ("Wait . . . what ? ( Nothing ! )", "Wait… what? (Nothing!)", "Wait... what? (Nothing!)"),
        ("Done . <h> Arts &amp; crafts", "Done. Arts & crafts", "Done. Arts & crafts"),
        (
            "You can not pay $ 1,200.50 or 5 % by 5:30",
            "You cannot pay $1,200.50 or 5% by 5:30",
            "You cannot pay $1,200.50 or 5% by 5:30",
        ),
        (
            "In 2010-2015 the U.S. 's well-known plan",
            "In 2010–2015 the U.S.’s well‑known plan",
            "In 2010-2015 the U.S.'s well-known plan",
        ),
        (r#"ends here , " he said ."#, "ends here,” he said.", r#"ends here," he said."#),
    ] {
        assert_eq!(canonical(corpus), expected);
        assert_eq!(canonical(typed), expected);
    }
}

#[test]
fn invisible_and_composed_characters_are_evened_out() {
    assert_eq!(
        canonical("\u{FEFF}vul\u{AD}ner\u{200B}able\u{A0}cafe\u{301}  ﬁrst\r\nline"),
        "vulnerable café first line"
    );
}

#[test]
fn a_compound_broken_by_wrapping_is_joined() {
    assert_eq!(
        canonical("a well-\nknown low- and middle-income list"),
        "a well-known low- and middle-income list"
    );
}

#[test]
fn words_map_back_to_what_was_written() {
    assert_eq!(
        original_words("👩‍👧 “Cafe\u{301}s”—we ca n't &amp; well-known vul\u{AD}nerable ½!"),
        ["Cafe\u{301}s", "we", "ca n't", "well-known", "vul\u{AD}nerable", "½"]
    );
}

/// A phrase as the corpus spells it and as a journalist does.
fn phrase() -> impl Strategy<Value = (String, String)> {
    let word = prop::sample::select(vec![
        ("people", "people"),
        ("Ana", "Ana"),
        ("needs", "needs"),
        ("do n't", "don’t"),
        ("We 're", "We’re"),
        ("city 's", "city’s"),
        ("parents '", "parents’"),
        ("can not", "cannot"),
        ("café", "cafe\u{301}"),
        ("low-paid", "low‑paid"),
        ("3.5%", "3.5%"),
        ("R&amp;B", "R&B"),
    ]);
    let joint = prop::sample::select(vec![
        (" ", " "),
        (" ", "\u{A0}"),
        (" ", "\r\n"),
        (" , ", ", "),
        (" . ", ". "),
        (" ? ", "? "),
        (" : ", ": "),
        (" -- ", "—"),
        (" -- ", " – "),
        (" ... ", "… "),
        (" ... ", "…"),
    ]);
    let frame = prop::sample::select(vec![
        [("", ""), ("", "")],
        [("\" ", "“"), (" \"", "”")],
        [("\" ", "\""), (" . \"", ".\"")],
        [("' ", "‘"), (" '", "’")],
        [("( ", "("), (" )", ")")],
    ]);
    (frame, word.clone(), joint.clone(), word, joint).prop_map(
        |([open, close], first, inner, second, after)| {
            [open, first, inner, second, close, after].into_iter().unzip()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(221), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn both_spellings_of_any_paragraph_agree(phrases in prop::collection::vec(phrase(), 1..5)) {
        let (corpus, typed): (String, String) = phrases.into_iter().unzip();
        let expected = canonical(&corpus);
        prop_assert_eq!(&canonical(&typed), &expected);
        prop_assert_eq!(&canonical(&expected), &expected);
    }

    #[test]
    fn words_are_ordered_and_inside_any_text(text in "(\\PC|[ \r\n.'\"\\-\u{301}\u{200D}]|&amp;|<h>){0,40}") {
        let paragraph = Canonical::new(&text);
        let mut end = 0;
        for word in paragraph.words() {
            prop_assert!(end <= word.original_chars.start && !word.original_chars.is_empty());
            prop_assert!(paragraph.text().get(word.canonical_bytes.clone()).is_some());
            end = word.original_chars.end;
        }
        prop_assert!(end <= text.chars().count());
    }
}
