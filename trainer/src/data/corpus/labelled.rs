//! Labelled paragraphs from outside the corpus, in a table or in JSON Lines.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use eyelevel_core::text::Canonical;
use eyelevel_core::{Category, Sensitivity};
use serde::Deserialize;
use serde_json::Value;

use super::spans::{CORPUS_NAMES, locate};
use super::{Fault, Grade, Labels, Row};
use crate::system::table::{Columns, TableRow, TableRows};
use crate::system::terminal::{counted, warn_once};

pub struct Labelled {
    pub line: u64,
    /// Its id is a hash of its text, so the order of the file decides nothing.
    pub row: Row,
    pub split: Option<Assigned>,
}

impl Labelled {
    pub fn is_for_training(&self) -> bool {
        self.split.is_none_or(|split| split == Assigned::Train)
    }
}

/// What the `split` column says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assigned {
    Train,
    Validation,
    Dev,
}

#[derive(Default, Deserialize)]
struct Span {
    category: String,
    text: Option<String>,
    start: Option<usize>,
    end: Option<usize>,
    /// Runs of its words that an editor would circle.
    #[serde(default)]
    key_words: Vec<String>,
    /// These count only in a row with a grade.
    grade: Option<Grade>,
    habit: Option<String>,
    #[serde(default)]
    cut: Vec<String>,
}

pub fn read_labelled(path: &Path) -> Result<Vec<Labelled>> {
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let names = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    let columns = Columns {
        required: names(&["text", "label"]),
        optional: names(&["categories", "spans", "split", "grade"]),
    };
    let (mut rows, mut undecided) = (Vec::new(), 0);
    for record in TableRows::open(&name, Box::new(file), columns)? {
        let record = record?;
        let line = record.line;
        match labelled(record).with_context(|| format!("{name}, line {line}"))? {
            Some(row) => rows.push(row),
            None => undecided += 1,
        }
    }
    if undecided > 0 {
        warn_once(format!(
            "{name}: passing over {} with a null label",
            counted(undecided, "paragraph")
        ));
    }
    ensure!(!rows.is_empty(), "{name} has no labelled paragraphs");
    Ok(rows)
}

/// None for a paragraph that the page exported before it was decided on.
fn labelled(TableRow { line, cells }: TableRow) -> Result<Option<Labelled>> {
    let mut cells = cells.into_iter().map(Option::unwrap_or_default);
    let [text, label, categories, spans, split, grade] =
        [(); 6].map(|()| cells.next().unwrap_or_default());
    if label.is_null() {
        return Ok(None);
    }
    let text = text.as_str().context("`text` is not text")?;
    let mut row = Row::new(String::new(), text, Labels::default());
    ensure!(!row.text.words().is_empty(), "`text` has no words; fill it in, or remove the row");
    row.id = format!("p{}", row.fingerprint());

    let (is_pcl, named, spans) = (is_yes(&label)?, categories_in(&categories)?, spans_in(spans)?);
    let grade = grade_in(&grade)?;
    ensure!(
        is_pcl || grade.is_some() || (named.is_empty() && spans.is_empty()),
        "it has categories or spans, but its label says that it does not patronize; change one"
    );
    let faults: Vec<_> =
        spans.into_iter().map(|span| span.fault(text, &row.text)).collect::<Result<_>>()?;
    let mut labels = match grade {
        Some(grade) => Labels::of_grade(&row.text, grade, &faults)?,
        None => {
            Labels { level: if is_pcl { 4 } else { 0 }, ..Labels::of_faults(&row.text, &faults)? }
        }
    };
    if !labels.key_words.contains(&true) {
        labels.key_words.clear();
    }
    if labels.is_found_at(Sensitivity::High) {
        // Spans that leave out one of its categories would teach that no word has it.
        if faults.is_empty() || named.iter().any(|&category| !labels.categories[category]) {
            labels.words.clear();
        }
        named.iter().for_each(|&category| labels.categories[category] = true);
        labels.categories_unknown = !labels.categories.0.contains(&true);
    }
    Ok(Some(Labelled { line, row: Row { labels, ..row }, split: assigned(&split)? }))
}

fn spelling(cell: &Value) -> String {
    match cell {
        Value::String(text) => text.trim().to_lowercase(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn is_yes(label: &Value) -> Result<bool> {
    match spelling(label).replace(',', ".").as_str() {
        "1" | "1.0" | "1.00" | "true" | "yes" | "y" => Ok(true),
        "0" | "0.0" | "0.00" | "false" | "no" | "n" => Ok(false),
        _ => bail!("the label is {label}; write yes or no, true or false, or 1 or 0"),
    }
}

fn grade_in(cell: &Value) -> Result<Option<Grade>> {
    let spelling = spelling(cell).replace(',', ".");
    let grade = spelling.parse::<f32>().ok().and_then(|number| number.try_into().ok());
    ensure!(
        grade.is_some() || spelling.is_empty(),
        "the grade is {cell}; write a number from 0 to 9, or leave it empty"
    );
    Ok(grade)
}

fn assigned(split: &Value) -> Result<Option<Assigned>> {
    match spelling(split).as_str() {
        "" => Ok(None),
        "train" | "training" => Ok(Some(Assigned::Train)),
        "validation" | "val" => Ok(Some(Assigned::Validation)),
        "dev" | "test" => Ok(Some(Assigned::Dev)),
        _ => bail!("the split is {split}; write train, validation or test, or leave it empty"),
    }
}

/// By its slug, its title in the page or its name in the corpus.
fn category(name: &str) -> Result<Category> {
    let letters = |name: &str| name.to_lowercase().replace(|char: char| !char.is_alphabetic(), "");
    let is_named = |it: &Category| {
        [it.slug(), it.advice().title, CORPUS_NAMES[*it]].map(letters).contains(&letters(name))
    };
    Category::ALL.into_iter().find(is_named).with_context(|| {
        format!(
            "the category {:?} is not one of {}",
            name.trim(),
            Category::ALL.map(Category::slug).join(", ")
        )
    })
}

/// A list in any usual spelling, JSON's too.
fn categories_in(cell: &Value) -> Result<Vec<Category>> {
    let list = spelling(cell);
    let names =
        list.split([',', ';', '|', '\n']).filter(|name| name.contains(char::is_alphanumeric));
    names.map(category).collect()
}

fn spans_in(cell: Value) -> Result<Vec<Span>> {
    let written = |span: &str| {
        let (category, words) = span.split_once(':')?;
        Some(Span { category: category.into(), text: Some(words.trim().into()), ..Span::default() })
    };
    let spans = match cell {
        Value::Null => Some(Vec::new()),
        Value::String(text) if text.trim_start().starts_with('[') => {
            serde_json::from_str(&text).ok()
        }
        Value::String(text) => {
            text.split(['|', '\n']).filter(|it| !it.trim().is_empty()).map(written).collect()
        }
        list => serde_json::from_value(list).ok(),
    };
    spans.context(r#"write `spans` as `compassion: poor souls | metaphor: ray of hope`, or as [{"category": "compassion", "text": "poor souls"}]"#)
}

impl Span {
    fn fault(self, paragraph: &str, canonical: &Canonical) -> Result<Fault> {
        let (category, chars) = (category(&self.category)?, self.chars(paragraph)?);
        let run_of = |words: &String| {
            let starts = canonical.words().iter().map(|word| word.original_chars.start);
            let at_a_word =
                |start| locate(paragraph, words, start).filter(|run| run.start == start);
            let run = starts.filter(|start| chars.contains(start)).find_map(at_a_word);
            let run = run.or_else(|| locate(paragraph, words, chars.start.midpoint(chars.end)));
            let run = run.filter(|run| chars.start <= run.start && run.end <= chars.end);
            run.with_context(|| format!("the words {words:?} are not in their span"))
        };
        Ok(Fault {
            start: chars.start,
            end: chars.end,
            grade: self.grade,
            categories: vec![category],
            key_words: self.key_words.iter().map(run_of).collect::<Result<_>>()?,
            habit: self.habit,
            cut: self.cut.iter().map(run_of).collect::<Result<_>>()?,
        })
    }

    fn chars(&self, paragraph: &str) -> Result<Range<usize>> {
        let length = paragraph.chars().count();
        match (&self.text, self.start, self.end) {
            (Some(words), start, _) => {
                let found = locate(paragraph, words, start.unwrap_or(0));
                ensure!(
                    start.is_some() || found == locate(paragraph, words, length),
                    "the span {words:?} is in the text twice; take in more words, or give its `start`"
                );
                found.with_context(|| format!("the span {words:?} is not in the text"))
            }
            (None, Some(start), Some(end)) if start < end && end <= length => Ok(start..end),
            _ => Err(anyhow!(
                "a span needs its `text`, or a `start` and an `end` within the {length} characters"
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use eyelevel_core::PerCategory;

    use super::*;

    fn read(contents: &str) -> Result<Vec<Row>> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("labels"), contents)?;
        Ok(read_labelled(&folder.path().join("labels"))?.into_iter().map(|it| it.row).collect())
    }

    const CLEAN: &str = r#"{"text": "Café poor souls wait", "label": true, "spans": [{"category": "compassion", "text": "poor souls"}]}
        {"text": "We save them", "label": true, "categories": ["unbalanced-power", "metaphor"]}
        {"text": "Bless them", "label": true}
        {"text": "Undecided", "label": null, "spans": [], "dismissed": []}
        {"text": "Buses run", "label": false}"#;

    #[test]
    fn each_row_teaches_what_it_says_and_no_more() {
        let labels: Vec<_> = read(CLEAN).unwrap().into_iter().map(|row| row.labels).collect();
        let (pity, none) =
            (PerCategory::from_fn(|it| it == Category::Compassion), PerCategory::default());
        assert_eq!(
            (labels[0].categories, &labels[0].words[..]),
            (pity, &[none, pity, pity, none][..])
        );
        assert_eq!(labels[1].categories.0, [true, false, false, false, true, false, false]);
        let known = labels.iter().map(|it| (it.is_pcl(), !it.categories_unknown, it.words.len()));
        assert!(known.eq([(true, true, 4), (true, true, 0), (true, false, 0), (false, true, 2)]));
    }

    #[test]
    fn key_words_are_found_inside_their_span() {
        let row = r#"{"text": "Poor souls. Café poor souls wait", "label": true, "spans": [{"category": "compassion", "text": "Café poor souls", "key_words": ["souls"]}]}"#;
        assert_eq!(
            read(row).unwrap()[0].labels.key_words,
            [false, false, false, false, true, false]
        );
        let message =
            format!("{:#}", read(&row.replace(r#"["souls"]"#, r#"["wait"]"#)).unwrap_err());
        assert!(message.contains("are not in their span"), "{message}");
    }

    #[test]
    fn a_grade_takes_the_place_of_the_label() {
        let rows = read("text;label;grade;spans\nPoor souls;no;5,5;compassion: souls\nWe care;yes;2;metaphor: care\nBless them;yes;;").unwrap();
        let found = rows
            .iter()
            .map(|Row { labels, .. }| (labels.grade(), labels.is_pcl(), labels.marks_any(0..2)));
        assert!(found.eq([
            (Some(Grade(5.5)), true, true),
            (Some(Grade(2.0)), false, false),
            (None, true, false)
        ]));
        let message = format!("{:#}", read("text,label,grade\na b,yes,B+").unwrap_err());
        assert!(message.contains("line 2: the grade is \"B+\""), "{message}");
    }

    #[test]
    fn a_spreadsheet_gives_the_same_rows() {
        let sheet = "Our labels\r\n\r\nText;Label;Categories;Spans\r\nCafé poor\u{A0}souls wait;TRUE;;Inviting pity: poor souls\r\n;;;\r\nWe save them; Yes ;Unbalanced power, Metaphors\r\nBless them;1,0\r\nBuses run;no;;\r\n";
        assert_eq!(format!("{:?}", read(sheet).unwrap()), format!("{:?}", read(CLEAN).unwrap()));
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_line() {
        for (row, expected) in [
            ("a b,2", "the label is \"2\""),
            ("a b,", "the label is \"\""),
            (",yes", "`text` has no words"),
            ("a b,no,metaphor", "its label says that it does not"),
            ("a b,yes,irony", "the category \"irony\""),
            ("a b,yes,,metaphor: c", "is not in the text"),
            ("a b a,yes,,metaphor: a", "is in the text twice"),
            ("a b,yes,,a", "write `spans` as"),
            ("a b,yes,,,holdout", "the split is"),
        ] {
            let message = format!(
                "{:#}",
                read(&format!("text,label,categories,spans,split\n{row}")).unwrap_err()
            );
            assert!(
                message.contains("labels, line 2: ") && message.contains(expected),
                "{message}"
            );
        }
    }
}
