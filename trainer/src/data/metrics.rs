//! Precision, recall, F-scores and average precision.

use eyelevel_core::{Category, Scores, Sensitivity, Thresholds};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::data::corpus::Row;

/// A score, and whether its paragraph really is positive.
pub type Point = (f32, bool);

pub fn pcl_points(rows: &[Row], scores: &[Scores]) -> Vec<Point> {
    scores.iter().zip(rows).map(|(scores, row)| (scores.pcl, row.labels.is_pcl())).collect()
}

/// Those of graded rows apart from the others, since each kind has its own line between yes and no.
pub fn pcl_points_by_standard(rows: &[Row], scores: &[Scores]) -> Vec<Vec<Point>> {
    let of_kind = |is_graded| {
        let points = pcl_points(rows, scores).into_iter().zip(rows);
        Vec::from_iter(
            points.filter(|(_, row)| row.labels.graded.is_some() == is_graded).map(|it| it.0),
        )
    };
    [false, true].map(of_kind).into_iter().filter(|points| !points.is_empty()).collect()
}

/// The mean over those standards.
pub fn pcl_average_precision(rows: &[Row], scores: &[Scores]) -> f64 {
    let kinds = pcl_points_by_standard(rows, scores);
    kinds.iter().map(|points| average_precision(points)).sum::<f64>() / kinds.len().max(1) as f64
}

/// Whether a sensitivity should flag each row. Where there are grades, a yes or no counts only at high.
pub fn points_at(rows: &[Row], scores: &[Scores], sensitivity: Sensitivity) -> Vec<Point> {
    let takes_all = sensitivity == Sensitivity::High || !has_grades(rows);
    let rows = rows.iter().zip(scores).filter(|(row, _)| takes_all || row.labels.graded.is_some());
    rows.map(|(row, scores)| (scores.pcl, row.labels.is_found_at(sensitivity))).collect()
}

/// Whether some are graded high enough for every sensitivity, and some too low for any.
pub fn has_grades(rows: &[Row]) -> bool {
    let graded = || rows.iter().map(|row| &row.labels).filter(|it| it.graded.is_some());
    graded().any(|it| it.is_found_at(Sensitivity::Low))
        && graded().any(|it| !it.is_found_at(Sensitivity::High))
}

/// The rows whose categories are known, with their scores.
pub fn with_known_categories(rows: &[Row], scores: &[Scores]) -> (Vec<Row>, Vec<Scores>) {
    let known = rows.iter().zip(scores).filter(|(row, _)| !row.labels.categories_unknown);
    known.map(|(row, scores)| (row.clone(), scores.clone())).unzip()
}

pub fn category_points(rows: &[Row], scores: &[Scores], category: Category) -> Vec<Point> {
    scores
        .iter()
        .zip(rows)
        .map(|(scores, row)| (scores.categories[category], row.labels.categories[category]))
        .collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub hits: usize,
    pub predicted: usize,
    pub actual: usize,
}

impl Counts {
    /// From pairs of prediction and truth.
    pub fn of(pairs: impl IntoIterator<Item = (bool, bool)>) -> Self {
        pairs.into_iter().fold(Self::default(), |sum, (predicted, actual)| Self {
            hits: sum.hits + usize::from(predicted && actual),
            predicted: sum.predicted + usize::from(predicted),
            actual: sum.actual + usize::from(actual),
        })
    }

    pub fn at(points: &[Point], threshold: f32) -> Self {
        Self::of(points.iter().map(|&(score, actual)| (score >= threshold, actual)))
    }

    /// Over every pair of a word and a category, in clean paragraphs too.
    pub fn of_highlights(
        rows: &[Row],
        scores: &[Scores],
        thresholds: &Thresholds,
        sensitivity: Sensitivity,
    ) -> Self {
        let words = rows.iter().zip(scores).flat_map(|(row, scores)| {
            thresholds.highlights(scores, sensitivity).into_iter().zip(&row.labels.words)
        });
        Self::of(words.flat_map(|(predicted, actual)| predicted.0.into_iter().zip(actual.0)))
    }

    pub fn precision(self) -> f64 {
        self.hits as f64 / self.predicted.max(1) as f64
    }

    pub fn recall(self) -> f64 {
        self.hits as f64 / self.actual.max(1) as f64
    }

    pub fn f1(self) -> f64 {
        self.f_score(1.0)
    }

    /// Recall counts `beta` times as much as precision.
    pub fn f_score(self, beta: f64) -> f64 {
        if self.hits == 0 {
            return 0.0;
        }
        (1.0 + beta * beta) * self.hits as f64
            / (beta * beta * self.actual as f64 + self.predicted as f64)
    }
}

/// The counts with each distinct score as the threshold, from the highest down.
pub fn sweep(points: &[Point]) -> Vec<(f32, Counts)> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| b.0.total_cmp(&a.0));
    let positives = |points: &[Point]| points.iter().filter(|(_, actual)| *actual).count();
    let mut counts = Counts { actual: positives(points), ..Counts::default() };
    let step = |ties: &[Point]| {
        counts.hits += positives(ties);
        counts.predicted += ties.len();
        (ties[0].0, counts)
    };
    sorted.chunk_by(|a, b| a.0 == b.0).map(step).collect()
}

/// The mean precision at each positive, with tied scores taken together.
pub fn average_precision(points: &[Point]) -> f64 {
    let (mut area, mut recall) = (0.0, 0.0);
    for (_, counts) in sweep(points) {
        area += (counts.recall() - recall) * counts.precision();
        recall = counts.recall();
    }
    area
}

/// The expected calibration error: how far scores are from the share of positives, over ten equal bins.
pub fn calibration_error(points: &[Point]) -> f64 {
    let mut gaps = [0.0; 10];
    for &(score, actual) in points {
        gaps[((score * 10.0) as usize).min(9)] += f64::from(score) - f64::from(actual);
    }
    gaps.map(f64::abs).iter().sum::<f64>() / points.len().max(1) as f64
}

/// The threshold with the best F-score, and that score.
pub fn best_threshold(points: &[Point], beta: f64) -> (f32, f64) {
    let scored =
        sweep(points).into_iter().map(|(threshold, counts)| (threshold, counts.f_score(beta)));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0.5, 0.0))
}

/// The middle 95% of `metric` over 2,000 seeded resamples of the paragraphs.
pub fn bootstrap_interval<T: Copy>(points: &[T], metric: impl Fn(&[T]) -> f64) -> [f64; 2] {
    const RESAMPLES: usize = 2000;
    let mut rng = ChaCha8Rng::seed_from_u64(221);
    let mut resample =
        || points.iter().map(|_| points[rng.random_range(0..points.len())]).collect::<Vec<_>>();
    let mut values: Vec<f64> = (0..RESAMPLES).map(|_| metric(&resample())).collect();
    values.sort_by(f64::total_cmp);
    [values[RESAMPLES / 40], values[RESAMPLES - 1 - RESAMPLES / 40]]
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINTS: [Point; 6] =
        [(0.9, true), (0.8, false), (0.6, true), (0.6, false), (0.3, true), (0.1, false)];

    #[test]
    fn counts_give_the_worked_values() {
        let counts = Counts::at(&POINTS, 0.6);
        assert_eq!((counts.precision(), counts.recall(), counts.f1()), (0.5, 2.0 / 3.0, 4.0 / 7.0));
        assert_eq!(Counts::at(&POINTS, 0.95).f1(), 0.0);
    }

    #[test]
    fn average_precision_takes_ties_together() {
        assert!((average_precision(&POINTS) - (1.0 + 2.0 / 4.0 + 3.0 / 5.0) / 3.0).abs() < 1e-12);
    }

    #[test]
    fn calibration_errors_cancel_only_inside_a_bin() {
        assert_eq!(calibration_error(&[(0.5, true), (0.5, false), (1.0, true)]), 0.0);
        assert_eq!(calibration_error(&[(0.25, true), (0.75, false)]), 0.75);
    }

    #[test]
    fn the_best_threshold_follows_beta() {
        assert_eq!(best_threshold(&POINTS, 1.0), (0.3, 0.75));
        assert_eq!(best_threshold(&POINTS, 0.5).0, 0.9);
    }

    #[test]
    fn the_interval_of_a_share_matches_the_normal_approximation() {
        let points: Vec<Point> = (0..400).map(|index| (1.0, index % 2 == 0)).collect();
        let [low, high] = bootstrap_interval(&points, |points| Counts::at(points, 0.5).precision());
        assert!((low - 0.451).abs() < 0.006 && (high - 0.549).abs() < 0.006, "{low} to {high}");
    }
}
