//! Plain text, Markdown and HTML.

use eyelevel_core::document::{Draft, Format, ReadError};
use eyelevel_core::text::Canonical;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// What the network would be given.
fn scored(bytes: impl AsRef<[u8]>, format: Format) -> Vec<String> {
    let draft = Draft::read(bytes.as_ref(), Some(format)).unwrap();
    let wanted = draft.prose().iter().filter(|prose| !prose.ignored);
    wanted.map(|prose| Canonical::new(&prose.text).text().into()).collect()
}

fn quoted(text: &str, format: Format) -> Vec<bool> {
    let draft = Draft::read(text.as_bytes(), Some(format)).unwrap();
    draft.prose().iter().map(|prose| prose.quoted).collect()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn every_encoding_line_end_and_invisible_character_gives_the_same_text() {
    let text = "The café’s owner waits.\n\nNobody came.\n";
    let saved = [
        format!("\u{FEFF}{text}").into_bytes(),
        utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{text}"), u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        b"The caf\xE9\x92s owner waits.\r\n\r\nNobody came.".into(),
        text.replace('\n', "\r").into(),
        text.replace("\n\n", "\n").into(),
        "The\u{A0}cafe\u{301}’s own\u{AD}er \u{200B}waits.\n\nNobody came.".into(),
    ];
    for format in [Format::Text, Format::Markdown] {
        for bytes in &saved {
            assert_eq!(
                scored(bytes, format),
                scored(text, Format::Text),
                "{bytes:?} as {format:?}"
            );
        }
    }
}

#[test]
fn markdown_gives_its_prose_and_nothing_else() {
    let source = "---\ntitle: Poor souls\n---\n# A *fine* day\n\nThey **wait** at [the café](https://a.example/poor-souls),\nand sing &amp; talk.\n\n```\nlet poor = souls;\n```\n\n- One\n- Two ![poor souls](a.png)\n\n<script>poor()</script>\n\n| Left | Right |\n|---|---|\n\n<div>Caf&eacute; <b>open</b></div>";
    let plain = "A fine day\n\nThey wait at the café, and sing & talk.\n\nOne\n\nTwo\n\nLeft\n\nRight\n\nCafé open";
    assert_eq!(scored(source, Format::Markdown), scored(plain, Format::Text));
}

#[test]
fn html_gives_its_prose_and_nothing_else() {
    let source = "<!doctype html><title>No</title><style>p {}</style><nav>Home</nav><h1>A <em>fine</em>\n day</h1><p>Caf&eacute; <a href=x>op</a>en<script>if (a<b) no()</script><p hidden>No<p>Next<pre>no</pre><ul><li>One<li>Two</ul>";
    assert_eq!(scored(source, Format::Html), ["A fine day", "Café open", "Next", "One", "Two"]);
    assert_eq!(Draft::read(source.as_bytes(), None).unwrap().prose().len(), 5);
}

#[test]
fn block_quotes_are_a_sources_words() {
    assert_eq!(quoted("One\n\n> Two\n\nThree", Format::Markdown), [false, true, false]);
    assert_eq!(
        quoted("One<blockquote><p>Two</blockquote>Three", Format::Html),
        [false, true, false]
    );
}

#[test]
fn a_comment_turns_checking_off_in_every_format() {
    let source = "One\n\n<!-- eyelevel-off -->\n\nTwo\n\n<!--eyelevel-on-->\n\nThree";
    for format in [Format::Text, Format::Markdown, Format::Html] {
        assert_eq!(scored(source, format), ["One", "Three"], "{format:?}");
    }
}

#[test]
fn what_is_no_draft_is_refused_for_its_own_reason() {
    let (quotes, divisions) = (">".repeat(100_000) + " a", "<div>".repeat(100_000));
    for (bytes, format, expected) in [
        (&b"%PDF-1.7"[..], Format::Text, ReadError::Pdf),
        (b"\xD0\xCF\x11\xE0\xA1", Format::Docx, ReadError::OldOffice),
        (b"{\\rtf1 a}", Format::Text, ReadError::RichText),
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", Format::Text, ReadError::Binary),
        (
            b"\xC3\xA9\xC3\xA9\n\xFF",
            Format::Text,
            ReadError::DamagedText { encoding: "UTF-8", line: 2 },
        ),
        (quotes.as_bytes(), Format::Markdown, ReadError::TooDeep),
        (divisions.as_bytes(), Format::Html, ReadError::TooDeep),
        (&vec![b'a'; 20_000_001], Format::Text, ReadError::TooLarge),
    ] {
        assert_eq!(Draft::read(bytes, Some(format)), Err(expected));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(221), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn markup_around_words_changes_nothing_that_is_scored(
        words in prop::collection::vec(("[a-zé]{1,6}", 0..5_usize), 1..12),
    ) {
        let dressed = |dresses: [&str; 5]| {
            Vec::from_iter(words.iter().map(|(word, dress)| dresses[*dress].replace('@', word))).join(" ")
        };
        let plain = scored(dressed(["@"; 5]), Format::Text);
        let markdown = dressed(["@", "*@*", "__@__", "[@](/to)", "<i>@</i>"]);
        let html = dressed(["@", "<b>@</b>", "<a href='>'>@</a>", "@<!-- no -->", "\n\n@"]);
        prop_assert_eq!(&scored(markdown, Format::Markdown), &plain);
        prop_assert_eq!(&scored(html, Format::Html), &plain);
    }

    #[test]
    fn every_letter_of_markdown_keeps_its_offset(source in "([a-cé😀 *_`>#|\\[\\]()\r\n-]|<b>|<div>){0,60}") {
        let draft = Draft::read(source.as_bytes(), Some(Format::Markdown)).unwrap();
        let chars: Vec<char> = source.chars().collect();
        for prose in draft.prose() {
            prop_assert_eq!(prose.text.chars().count(), prose.chars.len());
            for (ours, theirs) in prose.text.chars().zip(&chars[prose.chars.clone()]) {
                prop_assert!(!ours.is_alphabetic() || ours == *theirs);
            }
        }
    }
}
