//! An ensemble's figures, and its gains over a baseline.

use std::fmt;

use anyhow::{Result, ensure};
use eyelevel_core::PerCategory;
use serde::Serialize;

use super::ensemble::{Ensemble, Output};
use super::summary::Figures;
use crate::data::metrics::{Counts, average_precision, bootstrap_interval};

#[derive(Serialize)]
pub struct Comparison {
    schema: u32,
    pub(super) model: String,
    pub(super) baseline: Option<String>,
    split: String,
    paragraphs: usize,
    pcl: Option<OutputFigures>,
    categories: PerCategory<Option<OutputFigures>>,
    highlights: Option<Figures>,
    f1: Option<Estimate>,
    average_precision: Option<Estimate>,
    macro_f1: Option<Estimate>,
}

#[derive(Serialize)]
struct OutputFigures {
    threshold: f32,
    #[serde(flatten)]
    figures: Figures,
    average_precision: f64,
}

#[derive(Serialize)]
struct Estimate {
    value: f64,
    interval: [f64; 2],
    /// Over the baseline, with both resampled on the same paragraphs.
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<Box<Estimate>>,
}

impl Estimate {
    /// `metric` takes rows by index, and gives nothing if an output is missing.
    fn new(rows: usize, metric: impl Fn(&[usize]) -> Option<f64>) -> Option<Self> {
        let all: Vec<_> = (0..rows).collect();
        Some(Self {
            value: metric(&all)?,
            interval: bootstrap_interval(&all, |rows| metric(rows).unwrap_or(0.0)),
            gain: None,
        })
    }
}

impl Comparison {
    pub fn new(ensemble: &Ensemble, baseline: Option<&Ensemble>) -> Result<Self> {
        ensure!(
            baseline.is_none_or(|baseline| baseline
                .rows
                .iter()
                .map(|row| &row.id)
                .eq(ensemble.rows.iter().map(|row| &row.id))),
            "the baseline holds out other validation paragraphs; compare the two on dev"
        );
        let paragraphs = ensemble.rows.len();
        let estimate = |metric: fn(&Ensemble, &[usize]) -> Option<f64>| {
            let gain = Estimate::new(paragraphs, |rows| {
                Some(metric(ensemble, rows)? - metric(baseline?, rows)?)
            });
            Some(Estimate {
                gain: gain.map(Box::new),
                ..Estimate::new(paragraphs, |rows| metric(ensemble, rows))?
            })
        };
        let figures = |Output { threshold, points, .. }: &Output| OutputFigures {
            threshold: *threshold,
            figures: Counts::at(points, *threshold).into(),
            average_precision: average_precision(points),
        };
        Ok(Self {
            schema: 1,
            model: ensemble.name(),
            baseline: baseline.map(Ensemble::name),
            split: ensemble.part.name(),
            paragraphs,
            pcl: ensemble.pcl.as_ref().map(figures),
            categories: PerCategory::from_fn(|category| {
                ensemble.categories[category].as_ref().map(figures)
            }),
            highlights: ensemble.highlights.map(Into::into),
            f1: estimate(|ensemble, rows| {
                let pcl = ensemble.pcl.as_ref()?;
                Some(Counts::of(rows.iter().map(|&row| pcl.outcome(row))).f1())
            }),
            average_precision: estimate(|ensemble, rows| {
                let pcl = ensemble.pcl.as_ref()?;
                Some(average_precision(
                    &rows.iter().map(|&row| pcl.points[row]).collect::<Vec<_>>(),
                ))
            }),
            macro_f1: estimate(Ensemble::macro_f1),
        })
    }

    /// A header, and a row for each output.
    pub(super) fn outputs_table(&self) -> Vec<Vec<String>> {
        let row =
            |name: &str, Figures { positives, precision, recall, f1 }: &Figures, more: &[f64]| {
                let numbers = [precision, recall, f1]
                    .into_iter()
                    .chain(more)
                    .map(|number| format!("{number:.3}"));
                [name.into(), positives.to_string()].into_iter().chain(numbers).collect()
            };
        let header = ["", "positives", "precision", "recall", "F1", "AP", "threshold"]
            .map(String::from)
            .into();
        let outputs = [("PCL", &self.pcl)]
            .into_iter()
            .chain(self.categories.iter().map(|(category, output)| (category.slug(), output)));
        let outputs = outputs.filter_map(|(name, output)| {
            output.as_ref().map(|output| {
                row(name, &output.figures, &[output.average_precision, output.threshold.into()])
            })
        });
        [header]
            .into_iter()
            .chain(outputs)
            .chain(self.highlights.iter().map(|figures| row("highlighted words", figures, &[])))
            .collect()
    }

    /// A name and a sentence for each headline figure.
    pub(super) fn headlines(&self) -> Vec<(&'static str, String)> {
        let describe = |Estimate { value, interval: [low, high], gain }: &Estimate| {
            let own = format!("{value:.3} (95% interval {low:.3} to {high:.3})");
            let Some(Estimate { value, interval: [low, high], .. }) = gain.as_deref() else {
                return own;
            };
            let noise = if *low <= 0.0 && 0.0 <= *high { ", inside the noise" } else { "" };
            format!("{own}; {value:+.3} on the baseline ({low:+.3} to {high:+.3}){noise}")
        };
        let figures = [
            ("PCL F1", &self.f1),
            ("average precision", &self.average_precision),
            ("category macro F1", &self.macro_f1),
        ];
        figures
            .into_iter()
            .filter_map(|(name, estimate)| Some((name, describe(estimate.as_ref()?))))
            .collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "{} on the {} split ({} paragraphs)",
            self.model, self.split, self.paragraphs
        )?;
        self.baseline.iter().try_for_each(|baseline| writeln!(out, "baseline: {baseline}"))?;
        for row in self.outputs_table() {
            write!(out, "\n{:<18}", row[0])?;
            row[1..].iter().try_for_each(|cell| write!(out, "{cell:>10}"))?;
        }
        writeln!(out, "\n")?;
        self.headlines().iter().try_for_each(|(name, figure)| writeln!(out, "{name:<18} {figure}"))
    }
}
