//! Comments on a draft that is held as plain text, as on the page.

use super::annotation::annotate;
use super::package::{CONTENT_TYPES, RELATIONSHIPS, zipped};
use super::xml::{TRANSITIONAL, escape};
use crate::document::ReadError;
use crate::report::Comment;
use crate::text::paragraphs;

/// A Word file with comments, whose offsets are into `text`.
///
/// It is `original` if there is one, of which `text` must be the [`plain_text`](crate::document::Draft::plain_text),
/// whatever its line ends. Otherwise it is a new file.
pub fn annotate_plain_text(
    original: Option<&[u8]>,
    text: &str,
    comments: &[Comment],
) -> Result<Vec<u8>, ReadError> {
    let new = if original.is_none() { word_file(text)? } else { Vec::new() };
    let file = original.unwrap_or(&new);
    // The two texts differ only in their spaces and marks, so their letters pair up.
    let (draft, chars) = (super::read(file)?, Vec::from_iter(text.chars()));
    let ours = (0..chars.len()).filter(|&at| chars[at].is_alphanumeric());
    let pairs = Vec::from_iter(ours.zip(draft.plain_letters()));
    let moved = |comment: &Comment| {
        let [first, end] = [comment.chars.start, comment.chars.end]
            .map(|at| pairs.partition_point(|(own, _)| *own < at));
        let (first, last) = pairs.get(first..end).and_then(|own| own.first().zip(own.last()))?;
        let start = first.1.saturating_sub(first.0 - comment.chars.start);
        Some(Comment {
            chars: start..last.1 + comment.chars.end - last.0,
            lines: comment.lines.clone(),
        })
    };
    annotate(file, &Vec::from_iter(comments.iter().filter_map(moved)))
}

fn word_file(text: &str) -> Result<Vec<u8>, ReadError> {
    let paragraph = |text: &str| {
        let (style, text) = text
            .strip_prefix("> ")
            .map_or(("", text), |rest| ("<w:pStyle w:val=\"Quote\"/>", rest));
        format!(
            "<w:p><w:pPr>{style}<w:spacing w:after=\"200\"/></w:pPr><w:r><w:t xml:space=\"preserve\">{}</w:t></w:r></w:p>",
            escape(text)
        )
    };
    let body: String = paragraphs(text).iter().map(|it| paragraph(it.text)).collect();
    let parts = [
        (CONTENT_TYPES, "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\"><Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/><Default Extension=\"xml\" ContentType=\"application/xml\"/><Override PartName=\"/word/document.xml\" ContentType=\"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml\"/><Override PartName=\"/word/styles.xml\" ContentType=\"application/vnd.openxmlformats-officedocument.wordprocessingml.styles+xml\"/></Types>".into()),
        ("_rels/.rels", format!("<Relationships xmlns=\"{RELATIONSHIPS}\"><Relationship Id=\"rId1\" Type=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument\" Target=\"word/document.xml\"/></Relationships>")),
        ("word/document.xml", format!("<w:document xmlns:w=\"{TRANSITIONAL}\"><w:body>{body}</w:body></w:document>")),
        ("word/_rels/document.xml.rels", format!("<Relationships xmlns=\"{RELATIONSHIPS}\"><Relationship Id=\"rId1\" Type=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles\" Target=\"styles.xml\"/></Relationships>")),
        ("word/styles.xml", format!("<w:styles xmlns:w=\"{TRANSITIONAL}\"><w:style w:type=\"paragraph\" w:styleId=\"Quote\"><w:name w:val=\"Quote\"/><w:pPr><w:ind w:left=\"720\"/></w:pPr></w:style></w:styles>")),
    ];
    zipped(parts.map(|(name, xml)| {
        (name.into(), format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>{xml}"))
    }))
}
