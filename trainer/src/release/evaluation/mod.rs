//! Measures scores against labels, and fits calibration and thresholds to them.

mod behaviour;
mod calibration;
mod comparison;
mod ensemble;
mod grades;
mod inheritance;
mod prose;
mod report;
mod search;
mod summary;
mod thresholds;

use eyelevel_core::{Calibration, Scores, Thresholds};

use crate::data::corpus::Row;
pub use behaviour::Behaviour;
pub use comparison::Comparison;
pub use ensemble::Ensemble;
pub use inheritance::{is_evidence, recalibrate};
pub use prose::ProseSummary;
pub use report::html_report;
pub use search::ThresholdChoice;
pub use summary::Summary;

/// From raw scores on validation: their calibration, and thresholds for the calibrated scores.
pub fn calibrate(validation: &[Row], raw: &[Scores]) -> (Calibration, Thresholds) {
    let calibration = calibration::fit_calibration(validation, raw);
    let calibrated: Vec<_> = raw.iter().map(|raw| calibration.apply(raw.clone())).collect();
    (calibration, thresholds::fit_thresholds(validation, &calibrated))
}
