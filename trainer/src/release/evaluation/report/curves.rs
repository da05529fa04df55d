//! The report's charts.

use anyhow::Result;
use serde::Deserialize;

use super::chart::{Line, chart};
use super::markup::{element, gallery};
use crate::data::metrics::{Counts, sweep};
use crate::release::evaluation::ensemble::{Ensemble, Output};
use crate::system::files;

/// Steps are averaged into about this many points of a training curve.
const POINTS: usize = 60;

/// F1 against the threshold, and precision against recall, for each subtask.
pub fn thresholds(ensemble: &Ensemble, baseline: Option<&Ensemble>) -> String {
    let of_baseline =
        baseline.and_then(|baseline| baseline.pcl.as_ref()).map(|output| ("baseline", output));
    let verdicts = ensemble
        .pcl
        .iter()
        .flat_map(|output| [("this model", output)].into_iter().chain(of_baseline));
    let categories = ensemble.category_outputs().into_iter().map(|output| (output.name, output));
    let subtasks: [(_, Vec<_>); 2] =
        [("PCL", verdicts.collect()), ("Categories", categories.collect())];

    let charts =
        subtasks.iter().filter(|(_, outputs)| !outputs.is_empty()).flat_map(|(title, outputs)| {
            let lines = |line: fn(&str, &Output) -> Line| {
                outputs.iter().map(|(name, output)| line(name, output)).collect::<Vec<_>>()
            };
            [
                chart(&format!("{title} on validation"), ["threshold", "F1"], &lines(f1_line)),
                chart(
                    &format!("{title} on {}", ensemble.part.name()),
                    ["recall", "precision"],
                    &lines(precision_line),
                ),
            ]
        });
    element("h2", "Thresholds")
        + &element("p", "A dot marks the threshold in use.")
        + &gallery(charts)
}

fn f1_line(name: &str, output: &Output) -> Line {
    let point = |threshold: f32| [threshold.into(), Counts::at(&output.validation, threshold).f1()];
    let points = (0..=200_u8).map(|step| point(f32::from(step) / 200.0)).collect();
    Line { name: name.into(), points, mark: Some(point(output.threshold)) }
}

fn precision_line(name: &str, output: &Output) -> Line {
    let point = |counts: Counts| [counts.recall(), counts.precision()];
    let mut steps = sweep(&output.points);
    steps.dedup_by_key(|(_, counts)| counts.hits);
    let points = steps
        .into_iter()
        .filter(|(_, counts)| counts.hits > 0)
        .map(|(_, counts)| point(counts))
        .collect();
    Line {
        name: name.into(),
        points,
        mark: Some(point(Counts::at(&output.points, output.threshold))),
    }
}

pub fn training(ensemble: &Ensemble) -> Result<String> {
    #[derive(Deserialize)]
    struct Logged {
        epoch: f64,
        step: Option<f64>,
        loss: Option<f64>,
        validation_average_precision: Option<f64>,
    }
    let (mut losses, mut validations) = (Vec::new(), Vec::new());
    for member in ensemble.blend.members() {
        let Some(file) = member.log_file() else { continue };
        let (log, record) = (files::read_json_lines::<Logged>(&file)?, member.record());
        let steps: Vec<_> = log.iter().filter_map(|line| Some([line.step?, line.loss?])).collect();
        let mean = |steps: &[[f64; 2]]| {
            [0, 1].map(|axis| steps.iter().map(|step| step[axis]).sum::<f64>() / steps.len() as f64)
        };
        let points = steps.chunks(steps.len() / POINTS + 1).map(mean).collect();
        losses.push(Line { name: record.member.clone(), points, mark: None });

        let points = log
            .iter()
            .filter_map(|line| Some([line.epoch, line.validation_average_precision?]))
            .collect();
        let mark = Some([record.best.epoch as f64, record.best.validation_average_precision]);
        validations.push(Line { name: record.member.clone(), points, mark });
    }
    if losses.is_empty() {
        return Ok(element("h2", "Training") + &element("p", "These scores have no training log."));
    }
    let charts = [
        chart("Training loss", ["step", "loss"], &losses),
        chart(
            "Validation, with the epoch that was kept",
            ["epoch", "average precision"],
            &validations,
        ),
    ];
    Ok(element("h2", "Training") + &gallery(charts))
}
