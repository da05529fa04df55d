//! Measures scores against labels, and fits calibration and thresholds to them.

mod calibration;
mod comparison;
mod ensemble;
mod metrics;
mod report;
mod search;
mod summary;
mod thresholds;

pub use calibration::fit_calibration;
pub use comparison::Comparison;
pub use ensemble::Ensemble;
pub use metrics::{Counts, Point, average_precision, category_points, pcl_points};
pub use report::html_report;
pub use search::Choice;
pub use summary::Summary;
pub use thresholds::fit_thresholds;
