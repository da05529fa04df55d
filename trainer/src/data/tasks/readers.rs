//! Each side corpus's file, as texts with a binary label.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{RatingColumns, SideCorpus, Task};
use crate::system::files;
use crate::system::table::{DatasetRow, read_named_columns};

type Labelled = Vec<(String, bool)>;

pub fn read(task: &Task, path: &Path) -> Result<Labelled> {
    match task.corpus {
        SideCorpus::Sbic => sbic(path),
        SideCorpus::BiasCorp => {
            biascorp(path, task.columns.as_ref().context("biascorp needs `columns`")?)
        }
        SideCorpus::StereoSet => stereoset(path),
        SideCorpus::TalkDown => talkdown(path),
    }
}

/// None if the field is blank.
fn number(record: &DatasetRow, column: usize, range: RangeInclusive<f64>) -> Result<Option<f64>> {
    let field = record.field(column);
    let number = field.parse().ok().filter(|number| range.contains(number));
    ensure!(
        number.is_some() || field.is_empty(),
        "{record}: {field:?} is not a number from {} to {}",
        range.start(),
        range.end()
    );
    Ok(number)
}

/// A row for each rating. A post is positive if its mean offensiveness passes 0.3.
fn sbic(path: &Path) -> Result<Labelled> {
    let mut posts = BTreeMap::<String, Vec<f64>>::new();
    for record in read_named_columns(path, &["post", "offensiveYN"])? {
        if let Some(rating) = number(&record, 1, 0.0..=1.0)? {
            posts.entry(record.field(0).into()).or_default().push(rating);
        }
    }
    let is_offensive =
        |ratings: &[f64]| 10.0 * ratings.iter().sum::<f64>() > 3.0 * ratings.len() as f64;
    Ok(posts.into_iter().map(|(post, ratings)| (post, is_offensive(&ratings))).collect())
}

/// A text is positive if its rating, weighted by confidence, is above 1.
fn biascorp(
    path: &Path,
    RatingColumns { text, ratings, confidences }: &RatingColumns,
) -> Result<Labelled> {
    let names: Vec<_> =
        [text].into_iter().chain(ratings).chain(confidences).map(String::as_str).collect();
    let mut texts = Vec::new();
    for record in read_named_columns(path, &names)? {
        let (mut weighted, mut weights) = (0.0, 0.0);
        for rater in 1..=ratings.len() {
            let confidence = number(&record, rater + ratings.len(), 0.0..=10.0)?;
            if let Some((rating, confidence)) = number(&record, rater, 0.0..=5.0)?.zip(confidence) {
                (weighted, weights) = (weighted + rating * confidence, weights + confidence);
            }
        }
        if weights > 0.0 {
            texts.push((record.field(0).into(), weighted > weights));
        }
    }
    Ok(texts)
}

/// The original JSON, where a stereotype is positive, or a table of `text` and `labels`.
fn stereoset(path: &Path) -> Result<Labelled> {
    #[derive(Deserialize)]
    struct File {
        data: Data,
    }
    #[derive(Deserialize)]
    struct Data {
        intrasentence: Vec<Item>,
        intersentence: Vec<Item>,
    }
    #[derive(Deserialize)]
    struct Item {
        context: String,
        sentences: Vec<Sentence>,
    }
    #[derive(Deserialize)]
    struct Sentence {
        sentence: String,
        gold_label: String,
    }

    let text = files::read_text(path)?;
    if !text.trim_start().starts_with('{') {
        let row = |record: &DatasetRow| {
            let label = number(record, 1, 0.0..=1.0)?.filter(|label| label.fract() == 0.0);
            Ok((
                record.field(0).into(),
                label.with_context(|| format!("{record}: the label must be 0 or 1"))? == 1.0,
            ))
        };
        return read_named_columns(path, &["text", "labels"])?.iter().map(row).collect();
    }
    let File { data } = serde_json::from_str(&text)
        .with_context(|| format!("{} is not StereoSet's JSON", path.display()))?;
    // Within a sentence, the context is only that sentence with a blank in it.
    let within = data.intrasentence.into_iter().map(|item| (String::new(), item.sentences));
    let between = data.intersentence.into_iter().map(|item| (item.context + " ", item.sentences));
    let with_context = |(context, sentences): (String, Vec<Sentence>)| {
        sentences
            .into_iter()
            .map(move |one| (format!("{context}{}", one.sentence), one.gold_label == "stereotype"))
    };
    Ok(within.chain(between).flat_map(with_context).collect())
}

/// JSON Lines. The label says whether the quoted part of the post is condescending.
fn talkdown(path: &Path) -> Result<Labelled> {
    #[derive(Deserialize)]
    struct Line {
        quotedpost: String,
        label: bool,
    }
    Ok(files::read_json_lines(path)?
        .into_iter()
        .map(|Line { quotedpost, label }| (quotedpost, label))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Positive texts are marked with a plus.
    fn parse(corpus: SideCorpus, contents: &str) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, contents).unwrap();
        let names = |names: [&str; 2]| names.map(String::from).into();
        let columns = RatingColumns {
            text: "comment".into(),
            ratings: names(["r1", "r2"]),
            confidences: names(["c1", "c2"]),
        };
        let task = Task {
            corpus,
            file: String::new(),
            epochs: 1,
            learning_rate: 1.0,
            limit: None,
            columns: Some(columns),
        };
        let texts = read(&task, file.path())?.into_iter();
        Ok(texts
            .map(|(text, positive)| text + if positive { "+" } else { "" })
            .collect::<Vec<_>>()
            .join("|"))
    }

    #[test]
    fn each_corpus_gets_the_papers_labels() {
        let stereoset = r#"{"data": {
            "intrasentence": [{"context": "A BLANK", "sentences": [{"sentence": "A b", "gold_label": "stereotype"}]}],
            "intersentence": [{"context": "C.", "sentences": [{"sentence": "D", "gold_label": "anti-stereotype"}]}]}}"#;
        for (corpus, contents, expected) in [
            (
                SideCorpus::Sbic,
                "offensiveYN,post,dataSource\n1,a,x\n0,a,x\n,a,x\n0,a,x\n,b,x\n0.5,\"c,\nd\",x\n0,\"c,\nd\",x",
                "a+|c,\nd",
            ),
            (SideCorpus::Sbic, "post,offensiveYN\na,1\na,0.5\na,0\na,0\na,0", "a"),
            (
                SideCorpus::Sbic,
                "\u{FEFF}A title\r\n\r\nPost;OFFENSIVEYN;\r\na;1.0;\r\n;;\r\n",
                "a+",
            ),
            (
                SideCorpus::BiasCorp,
                "r1,c1,r2,c2,comment\n5,1,0,10,a\n5,3,0,10,b\n1,5,1,2,c\n,,2,1,d\n,,,,e",
                "a|b+|c|d+",
            ),
            (SideCorpus::StereoSet, "labels\ttext\n0\ta, b\n1\tc", "a, b|c+"),
            (SideCorpus::StereoSet, "labels\ttext\n0\t\"a\" b\n1\tc", "a b|c+"),
            (SideCorpus::StereoSet, "labels,text,\"our\nnotes\",text\n1,a,,b", "a+"),
            (SideCorpus::StereoSet, stereoset, "A b+|C. D"),
            (
                SideCorpus::TalkDown,
                "{\"quotedpost\": \"a\", \"post\": \"z a\", \"label\": true}\n\n{\"quotedpost\": \"b\", \"label\": false}",
                "a+|b",
            ),
        ] {
            assert_eq!(parse(corpus, contents).unwrap(), expected);
        }
    }

    #[test]
    fn faults_are_reported_with_their_line() {
        for (corpus, contents, expected) in [
            (
                SideCorpus::Sbic,
                "post,offensiveYN\na,1\nb,yes",
                "line 3: \"yes\" is not a number from 0 to 1",
            ),
            (SideCorpus::Sbic, "post,offensiveYN\na, b,1", "line 2: expected the 2 columns"),
            (SideCorpus::Sbic, "text,label\na,1", "no header with the columns post, offensiveYN"),
            (SideCorpus::Sbic, "offensiveYN,post\n1,\"a\n0,b", "line 2: a cell's quotation marks"),
            (SideCorpus::BiasCorp, "r1,c1,r2,c2,comment\n9,1,0,10,a", "from 0 to 5"),
            (SideCorpus::StereoSet, "labels,text\n,a", "line 2: the label must be 0 or 1"),
            (
                SideCorpus::TalkDown,
                "\n{\"quotedpost\": \"a\"}",
                "line 2, is not the JSON expected: missing field `label`",
            ),
        ] {
            let message = format!("{:#}", parse(corpus, contents).unwrap_err());
            assert!(message.contains(expected), "{message}");
        }
    }
}
