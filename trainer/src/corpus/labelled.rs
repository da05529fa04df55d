//! Labelled paragraphs from outside the corpus, in JSON Lines.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use eyelevel_core::{Category, PerCategory};
use serde::Deserialize;

use super::spans::{locate, mark};
use super::{Labels, Row};
use crate::files;

#[derive(Deserialize)]
struct Line {
    text: String,
    label: bool,
    #[serde(default)]
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    category: Category,
    text: String,
}

pub fn read_labelled(path: &Path) -> Result<Vec<Row>> {
    let row = |(number, line)| {
        row(number, line).with_context(|| format!("{}, paragraph {number}", path.display()))
    };
    (1..).zip(files::read_json_lines(path)?).map(row).collect()
}

fn row(number: usize, Line { text, label, spans }: Line) -> Result<Row> {
    ensure!(
        label != spans.is_empty(),
        "a paragraph needs `spans` if its `label` is true, and can have none if it is false"
    );
    let mut row = Row::new(number.to_string(), &text, Labels::default());
    let mut labels = Labels {
        grade: if label { 4 } else { 0 },
        words: vec![PerCategory::default(); row.text.words().len()],
        in_every_epoch: true,
        ..Labels::default()
    };
    for span in spans {
        let chars = locate(&text, &span.text, 0)
            .with_context(|| format!("the span {:?} is not in the text", span.text))?;
        labels.categories[span.category] = true;
        mark(&mut labels.words, &row.text, &chars, span.category);
    }
    row.labels = labels;
    Ok(row)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Row> {
        row(1, serde_json::from_str(line)?)
    }

    #[test]
    fn a_span_gives_its_category_to_the_paragraph_and_to_its_words() {
        let line = r#"{"text": "Café poor souls wait", "label": true, "spans": [{"category": "compassion", "text": "poor souls"}]}"#;
        let Labels { categories, words, .. } = parse(line).unwrap().labels;
        assert_eq!(categories, PerCategory::from_fn(|category| category == Category::Compassion));
        assert_eq!(words, [PerCategory::default(), categories, categories, PerCategory::default()]);
        for (from, to, expected) in
            [("true", "false", "can have none"), ("\"poor", "\"rich", "is not in the text")]
        {
            assert!(parse(&line.replace(from, to)).unwrap_err().to_string().contains(expected));
        }
    }
}
