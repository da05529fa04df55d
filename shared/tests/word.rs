//! Word files.

use std::io::{Cursor, Write};
use std::path::Path;

use eyelevel_core::document::{Draft, Format, ReadError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const TRANSITIONAL: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const STRICT: &str = "http://purl.oclc.org/ooxml/wordprocessingml/main";

fn zipped(name: &str, contents: &str) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default()).unwrap();
    archive.write_all(contents.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

fn word_file(namespace: &str, body: &str) -> Vec<u8> {
    let document =
        format!("<document xmlns='{namespace}' xmlns:mc='mc'><body>{body}</body></document>");
    zipped("word/document.xml", &document)
}

/// In `body`, brackets stand for a run of text.
fn read(body: &str) -> String {
    let body = body.replace('[', "<r><t>").replace(']', "</t></r>");
    let [transitional, strict] =
        [TRANSITIONAL, STRICT].map(|it| Draft::read(&word_file(it, &body), None).unwrap());
    assert_eq!(transitional, strict);
    strict.plain_text()
}

#[test]
fn lists_tables_and_text_boxes_are_each_read_once() {
    let boxed = "<txbxContent><p>[Box]</p></txbxContent>";
    let body = format!(
        "<p>[Be]<r><mc:AlternateContent><mc:Choice>{boxed}</mc:Choice><mc:Fallback>{boxed}</mc:Fallback></mc:AlternateContent></r>[fore]</p>
        <p><pPr><numPr/></pPr>[Item]</p><tbl><tr><tc><p>[A &amp; B]</p></tc><tc><p>[Caf&#233;]</p></tc></tr></tbl>"
    );
    assert_eq!(read(&body), "Before\n\nBox\n\nItem\n\nA & B\n\nCafé");
}

#[test]
fn tracked_changes_are_read_as_if_accepted() {
    let body = "<p><pPr><rPr><del/></rPr></pPr>[They ]<del><r><delText>beg</delText></r></del><ins>[ask]</ins></p>
        <p><moveFrom>[ gone]</moveFrom><moveTo>[ again]</moveTo><r><commentReference/></r>
        <r><rPr><vanish/></rPr><t>hidden</t></r><r><instrText>PAGE</instrText></r></p>";
    assert_eq!(read(body), "They ask again");
}

#[test]
fn the_quote_style_is_a_block_quote() {
    assert_eq!(
        read("<p><pPr><pStyle val='Quote'/></pPr>[Said]</p><p>[Told]</p>"),
        "> Said\n\nTold"
    );
}

#[test]
fn what_is_no_whole_word_file_is_refused() {
    let refusal = |bytes: &[u8]| Draft::read(bytes, Some(Format::Docx)).unwrap_err();
    let whole = word_file(STRICT, "<p/>");
    for bytes in [&whole[..whole.len() / 2], &word_file(STRICT, "<p>"), b"text"] {
        assert!(matches!(refusal(bytes), ReadError::DamagedWord(_)));
    }
    assert_eq!(refusal(&zipped("xl/workbook.xml", "<a/>")), ReadError::OtherArchive);
    assert_eq!(refusal(&word_file(STRICT, &"<tbl>".repeat(600))), ReadError::TooDeep);
    assert_eq!(refusal(&word_file(STRICT, &" ".repeat(100_000_000))), ReadError::TooLargeUnpacked);
}

/// These are from the tests of mammoth.js, in a folder `docx` beside the corpus.
#[test]
fn files_saved_by_word_are_read() {
    let folder = std::env::var("EYELEVEL_DATA").map(|data| Path::new(&data).join("../docx"));
    let Some(folder) = folder.ok().filter(|folder| folder.is_dir()) else {
        return eprintln!("skipped: there is no docx/ beside EYELEVEL_DATA");
    };
    for (name, paragraphs) in
        [("empty", 0), ("single-paragraph", 1), ("simple-list", 2), ("tables", 6), ("footnotes", 1)]
    {
        let bytes = std::fs::read(folder.join(name).with_extension("docx")).unwrap();
        assert_eq!(Draft::read(&bytes, None).unwrap().prose().len(), paragraphs, "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(221), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn however_runs_cut_a_paragraph_it_comes_back_whole(
        runs in prop::collection::vec(("[a-zé😀]{1,3}( [a-z])?", 0..4_usize), 1..10),
    ) {
        let dresses = ["[@]", "<ins>[@]</ins>", "<hyperlink>[@]</hyperlink>", "<del>[no]</del>[@]"];
        let body: String = runs.iter().map(|(text, dress)| dresses[*dress].replace('@', text)).collect();
        let expected: String = runs.iter().map(|(text, _)| &**text).collect();
        prop_assert_eq!(read(&format!("<p>{body}</p>")), expected);
    }
}
