//! Where the ensemble is wrong: in its verdicts, or in its categories if it gives no verdict.

use std::collections::BTreeMap;

use super::markup::{element, gallery, table};
use crate::data::corpus::Row;
use crate::data::metrics::Counts;
use crate::release::evaluation::ensemble::{Ensemble, Output};

/// A table lists this many paragraphs, those with the worst scores first.
const LISTED: usize = 25;

fn judged(ensemble: &Ensemble) -> Vec<&Output> {
    ensemble.pcl.as_ref().map_or_else(|| ensemble.category_outputs(), |pcl| vec![pcl])
}

pub fn by_group(ensemble: &Ensemble) -> String {
    let outputs = judged(ensemble);
    let grouped = |title: &str, group_of: fn(&Row) -> &str| {
        let mut groups = BTreeMap::<&str, Vec<usize>>::new();
        for (at, row) in ensemble.rows.iter().enumerate() {
            groups.entry(group_of(row)).or_default().push(at);
        }
        let line = |(group, rows): (&str, Vec<usize>)| {
            let counts = Counts::of(
                rows.iter().flat_map(|&row| outputs.iter().map(move |output| output.outcome(row))),
            );
            let numbers = [
                rows.len(),
                counts.actual,
                counts.predicted - counts.hits,
                counts.actual - counts.hits,
            ];
            [group.into()]
                .into_iter()
                .chain(numbers.map(|number| number.to_string()))
                .chain([format!("{:.3}", counts.f1())])
                .collect()
        };
        let header = [title, "paragraphs", "positives", "false alarms", "misses", "F1"]
            .map(String::from)
            .into();
        table([header].into_iter().chain(groups.into_iter().map(line)))
    };
    element("h2", "Errors by keyword and country")
        + &gallery([grouped("keyword", |row| &row.keyword), grouped("country", |row| &row.country)])
}

pub fn paragraphs(ensemble: &Ensemble, baseline: Option<&Ensemble>) -> String {
    let (ours, rows) = (judged(ensemble), &ensemble.rows);
    let same_output =
        |output: &&Output| baseline?.outputs().into_iter().find(|other| other.name == output.name);
    let theirs: Option<Vec<_>> = ours.iter().map(same_output).collect();
    let is_right = |outputs: &[&Output], row| {
        outputs
            .iter()
            .map(|output| output.outcome(row))
            .all(|(predicted, actual)| predicted == actual)
    };

    let listing = |title: &str, worst_by: &[&Output], belongs: &dyn Fn(usize) -> bool| {
        let error = |row: usize| {
            worst_by
                .iter()
                .map(|output| (output.points[row].0 - f32::from(output.points[row].1)).abs())
                .sum::<f32>()
        };
        let mut chosen: Vec<_> = (0..rows.len()).filter(|&row| belongs(row)).collect();
        chosen.sort_by(|&a, &b| error(b).total_cmp(&error(a)));
        let line = |&row: &usize| {
            let truth: Vec<_> = rows[row]
                .labels
                .categories
                .iter()
                .filter(|(_, has)| **has)
                .map(|(category, _)| category.slug())
                .collect();
            let truth = if rows[row].labels.is_pcl() {
                format!("PCL: {}", truth.join(", "))
            } else {
                "clean".into()
            };
            let said = [Some(&ours), theirs.as_ref()]
                .into_iter()
                .flatten()
                .map(|outputs| prediction(outputs, row));
            [rows[row].text.text().into(), rows[row].id.clone(), truth]
                .into_iter()
                .chain(said)
                .collect()
        };
        let header = ["paragraph", "id", "label", "this model"]
            .into_iter()
            .chain(theirs.as_ref().map(|_| "baseline"))
            .map(String::from)
            .collect();
        let shown = if chosen.len() > LISTED {
            format!(", the worst {LISTED} shown")
        } else {
            String::new()
        };
        element("h2", &format!("{title} ({}{shown})", chosen.len()))
            + &table([header].into_iter().chain(chosen.iter().take(LISTED).map(line)))
    };
    let is_pcl = |row: usize| rows[row].labels.is_pcl();
    let Some(theirs) = &theirs else {
        return listing("Wrong on clean paragraphs", &ours, &|row| {
            !is_right(&ours, row) && !is_pcl(row)
        }) + &listing("Wrong on patronizing paragraphs", &ours, &|row| {
            !is_right(&ours, row) && is_pcl(row)
        });
    };
    let outcomes = |row| (is_right(&ours, row), is_right(theirs, row));
    listing("Corrects the baseline", theirs, &|row| outcomes(row) == (true, false))
        + &listing("Wrong where the baseline is right", &ours, &|row| {
            outcomes(row) == (false, true)
        })
        + &listing("Both wrong on clean paragraphs", &ours, &|row| {
            outcomes(row) == (false, false) && !is_pcl(row)
        })
        + &listing("Both wrong on patronizing paragraphs", &ours, &|row| {
            outcomes(row) == (false, false) && is_pcl(row)
        })
}

fn prediction(outputs: &[&Output], row: usize) -> String {
    let flagged = outputs.iter().filter(|output| output.outcome(row).0);
    let flagged: Vec<_> =
        flagged.map(|output| format!("{}\u{A0}{:.2}", output.name, output.points[row].0)).collect();
    if flagged.is_empty() { "clean".into() } else { flagged.join(", ") }
}
