//! Measures an epoch on the validation rows.

use eyelevel_core::{Category, Scores};

use crate::data::corpus::Row;
use crate::data::metrics::{
    Counts, Point, average_precision, category_points, pcl_points_by_standard,
};
use crate::training::recipe::Outputs;
use crate::training::run::Validated;

pub fn measure(epoch: usize, outputs: Outputs, rows: &[Row], scores: &[Scores]) -> Validated {
    let judged: Vec<_> = if outputs.pcl {
        pcl_points_by_standard(rows, scores)
    } else {
        let learned = Category::ALL.into_iter().filter(|&category| outputs.categories[category]);
        learned.map(|category| category_points(rows, scores, category)).collect()
    };
    let mean = |metric: fn(&[Point]) -> f64| {
        judged.iter().map(|points| metric(points)).sum::<f64>() / judged.len() as f64
    };
    Validated {
        epoch,
        validation_average_precision: mean(average_precision),
        validation_f1: mean(|points| Counts::at(points, 0.5).f1()),
        validation_loss: mean(cross_entropy),
    }
}

fn cross_entropy(points: &[Point]) -> f64 {
    let surprise = |&(score, actual): &Point| {
        -f64::from(if actual { score } else { 1.0 - score }).max(1e-7).ln()
    };
    points.iter().map(surprise).sum::<f64>() / points.len() as f64
}
