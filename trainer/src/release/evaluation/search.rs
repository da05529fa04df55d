//! The UMass system's search for a threshold.

use crate::data::metrics::{Point, best_threshold, sweep};

/// How a threshold is taken from the validation scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ThresholdChoice {
    /// The middle of the widest range of thresholds that gives the best F1
    Middle,
    /// The lowest validation score that gives the best F1
    Best,
    /// 0.5, with no search
    Half,
}

impl ThresholdChoice {
    /// A score that reaches the threshold is positive. Without positives, there is nothing to search by.
    pub fn threshold(self, points: &[Point]) -> f32 {
        let (best, best_f1) = best_threshold(points, 1.0);
        match self {
            Self::Best if best_f1 > 0.0 => best,
            Self::Middle if best_f1 > 0.0 => {
                // Every threshold above the next lower score divides the points in the same way.
                let steps = sweep(points);
                let floors = steps.iter().skip(1).map(|step| step.0).chain([-f32::MIN_POSITIVE]);
                let ranges: Vec<_> = steps
                    .iter()
                    .zip(floors)
                    .map(|(step, floor)| (floor, step.0, step.1.f1()))
                    .collect();
                let best_runs =
                    ranges.chunk_by(|a, b| a.2 == b.2).filter(|run| run[0].2 == best_f1);
                let widest = best_runs
                    .map(|run| (run[run.len() - 1].0, run[0].1))
                    .max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
                widest
                    .map_or(best, |(floor, top)| floor.midpoint(top).max(floor.next_up()).max(0.0))
            }
            _ => 0.5,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::data::metrics::Counts;

    #[test]
    fn the_middle_is_that_of_the_widest_best_range() {
        let points = [(0.9, true), (0.5, true), (0.25, false)];
        assert_eq!(
            [ThresholdChoice::Middle, ThresholdChoice::Best, ThresholdChoice::Half]
                .map(|choice| choice.threshold(&points)),
            [0.375, 0.5, 0.5]
        );
        // F1 is 2/3 both above 0.5, and from 0.25 down.
        assert_eq!(
            ThresholdChoice::Middle.threshold(&[
                (1.0, true),
                (0.5, false),
                (0.4, false),
                (0.25, true)
            ]),
            0.75
        );
        assert_eq!(ThresholdChoice::Middle.threshold(&[(0.1, false)]), 0.5);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(221), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn sorting_once_finds_what_brute_force_finds(draws in prop::collection::vec((0..=12_u8, any::<bool>()), 1..40)) {
            let points: Vec<Point> = draws.iter().map(|&(step, actual)| (f32::from(step) / 12.0, actual)).collect();
            prop_assume!(points.iter().any(|point| point.1));
            let f1 = |threshold| Counts::at(&points, threshold).f1();
            let best = points.iter().map(|point| f1(point.0)).fold(0.0, f64::max);
            let lowest = points.iter().map(|point| point.0).filter(|&score| f1(score) == best).fold(1.0, f32::min);
            prop_assert_eq!(ThresholdChoice::Best.threshold(&points), lowest);
            prop_assert_eq!(f1(ThresholdChoice::Middle.threshold(&points)), best);
        }
    }
}
