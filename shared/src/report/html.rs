//! A self-contained HTML report: [`start`], any number of [`document`]s, then [`end`].

use super::{Document, Paragraph, pieces};

/// The report's head. It allows no script and no request.
pub fn start() -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Eyelevel report</title>
<style>
{}{}</style>
<main>
<h1>Eyelevel report</h1>
"#,
        include_str!("marks.css"),
        include_str!("print.css")
    )
}

/// A document's text, with each paragraph's findings under it.
pub fn document(document: &Document) -> String {
    let count = match document.paragraphs.iter().map(|it| it.findings.len()).sum() {
        0 => "Nothing stood out to the model.".into(),
        1 => "1 finding.".into(),
        count => format!("{count} findings."),
    };
    let paragraphs: String = document.paragraphs.iter().map(paragraph).collect();
    format!("<h2>{}</h2>\n<p>{count}</p>\n{paragraphs}", escape(&document.name()))
}

/// `about` names the model and its terms.
pub fn end(about: &str) -> String {
    format!(
        "</main>\n<footer>\n<p>These are a model’s questions, and no verdict on the draft or its writer. It raises false alarms, and it misses things.</p>\n<p>{}</p>\n</footer>\n</html>\n",
        escape(about)
    )
}

fn paragraph(paragraph: &Paragraph) -> String {
    let paragraph = paragraph.clone().placed_at(0);
    let mut html = String::from("<p class=\"prose\">");
    for piece in pieces(&paragraph.text, &Vec::from_iter(&paragraph.findings)) {
        html += &piece.marks.iter().fold(escape(&piece.text), |inner, (_, classes)| {
            format!("<mark class=\"{classes}\">{inner}</mark>")
        });
    }
    html += "</p>\n";
    if paragraph.findings.is_empty() {
        return html;
    }
    html += "<ul>\n";
    for finding in &paragraph.findings {
        html += &format!(
            "<li class=\"{}\"><strong class=\"sample\">{}</strong> <q>{}</q><span>{}</span></li>\n",
            finding.category.slug(),
            finding.category.advice().title,
            escape(&finding.text),
            finding.question()
        );
    }
    format!("<div class=\"flagged\">\n{html}</ul>\n</div>\n")
}

/// For text between tags. None of a user's goes into an attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
