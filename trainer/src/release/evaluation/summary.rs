//! A model's figures on one split.

use std::collections::BTreeMap;
use std::fmt;

use eyelevel_core::bundle::Manifest;
use eyelevel_core::{Category, PerCategory, Scores, Sensitivity};
use serde::Serialize;

use crate::data::corpus::Row;
use crate::data::metrics::{
    Counts, average_precision, bootstrap_interval, calibration_error, pcl_points,
};

#[derive(Serialize)]
pub struct Summary {
    split: String,
    /// Whether the rows are a newsroom's own, which call the dev split `test`.
    #[serde(skip)]
    pub is_own: bool,
    #[serde(skip)]
    sensitivity: Sensitivity,
    paragraphs: usize,
    pcl: Figures,
    f1_interval: [f64; 2],
    average_precision: f64,
    average_precision_interval: [f64; 2],
    categories: PerCategory<Figures>,
    macro_f1: f64,
    highlights: Figures,
    calibration_error: f64,
    /// From low to high.
    sensitivities: [Figures; 3],
    /// By the keyword that found the paragraph.
    communities: BTreeMap<String, Figures>,
}

#[derive(Serialize)]
pub(super) struct Figures {
    pub positives: usize,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl From<Counts> for Figures {
    fn from(counts: Counts) -> Self {
        Self {
            positives: counts.actual,
            precision: counts.precision(),
            recall: counts.recall(),
            f1: counts.f1(),
        }
    }
}

impl Figures {
    /// Under one header.
    pub fn write_tables<const N: usize>(
        out: &mut fmt::Formatter,
        tables: [Vec<(&str, &Self)>; N],
    ) -> fmt::Result {
        writeln!(
            out,
            "{:<20} {:>9} {:>9} {:>7} {:>6}",
            "", "positives", "precision", "recall", "F1"
        )?;
        for table in tables.into_iter().filter(|table| !table.is_empty()) {
            for (name, Figures { positives, precision, recall, f1 }) in table {
                match positives {
                    0 => writeln!(out, "{name:<20} {:>9}", "none")?,
                    _ => writeln!(
                        out,
                        "{name:<20} {positives:>9} {precision:>9.3} {recall:>7.3} {f1:>6.3}"
                    )?,
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

pub(super) fn write_estimate(
    out: &mut fmt::Formatter,
    name: &str,
    value: f64,
    [low, high]: [f64; 2],
) -> fmt::Result {
    writeln!(out, "{name:<20} {value:.3} (95% interval {low:.3} to {high:.3})")
}

impl Summary {
    pub fn new(
        manifest: &Manifest,
        split: &str,
        rows: &[Row],
        scores: &[Scores],
        sensitivity: Sensitivity,
    ) -> Self {
        let thresholds = &manifest.thresholds;
        let points = pcl_points(rows, scores);
        let threshold = thresholds.pcl.at(sensitivity);
        let predicted: Vec<_> =
            scores.iter().map(|scores| thresholds.categories_of(scores, sensitivity)).collect();
        let categories = PerCategory::from_fn(|category| {
            let known =
                predicted.iter().zip(rows).filter(|(_, row)| !row.labels.categories_unknown);
            Figures::from(Counts::of(
                known
                    .map(|(predicted, row)| (predicted[category], row.labels.categories[category])),
            ))
        });
        let mut communities = BTreeMap::<_, Vec<_>>::new();
        for (row, &point) in rows.iter().zip(&points).filter(|(row, _)| !row.keyword.is_empty()) {
            communities.entry(row.keyword.clone()).or_default().push(point);
        }
        Self {
            calibration_error: calibration_error(&points),
            sensitivities: Sensitivity::ALL
                .map(|level| Counts::at(&points, thresholds.pcl.at(level)).into()),
            communities: communities
                .into_iter()
                .map(|(name, points)| (name, Counts::at(&points, threshold).into()))
                .collect(),
            split: split.into(),
            is_own: false,
            sensitivity,
            paragraphs: rows.len(),
            pcl: Counts::at(&points, threshold).into(),
            f1_interval: bootstrap_interval(&points, |points| Counts::at(points, threshold).f1()),
            average_precision: average_precision(&points),
            average_precision_interval: bootstrap_interval(&points, average_precision),
            macro_f1: categories.0.iter().map(|figures| figures.f1).sum::<f64>()
                / Category::COUNT as f64,
            categories,
            highlights: Counts::of_highlights(rows, scores, thresholds, sensitivity).into(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &*self.split {
            "all" => write!(out, "All {} paragraphs", self.paragraphs)?,
            "dev" if self.is_own => write!(out, "The test rows ({} paragraphs)", self.paragraphs)?,
            split => write!(out, "The {split} split ({} paragraphs)", self.paragraphs)?,
        }
        writeln!(out, ", at {} sensitivity\n", self.sensitivity)?;
        let categories =
            self.categories.iter().map(|(category, figures)| (category.slug(), figures));
        let outputs = [("PCL", &self.pcl)]
            .into_iter()
            .chain(categories)
            .chain([("highlighted words", &self.highlights)]);
        let levels = ["low sensitivity", "normal sensitivity", "high sensitivity"]
            .into_iter()
            .zip(&self.sensitivities);
        let communities = self.communities.iter().map(|(name, figures)| (name.as_str(), figures));
        let tables: [Vec<_>; 3] = [outputs.collect(), levels.collect(), communities.collect()];
        Figures::write_tables(out, tables)?;
        write_estimate(out, "PCL F1", self.pcl.f1, self.f1_interval)?;
        write_estimate(
            out,
            "average precision",
            self.average_precision,
            self.average_precision_interval,
        )?;
        if self.categories.0.iter().all(|figures| figures.positives > 0) {
            writeln!(out, "{:<20} {:.3}", "category macro F1", self.macro_f1)?;
        }
        writeln!(out, "{:<20} {:.3}", "calibration error", self.calibration_error)
    }
}
