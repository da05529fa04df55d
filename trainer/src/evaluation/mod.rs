//! Measures scores against labels, and fits calibration and thresholds to them.

mod calibration;
mod metrics;
mod summary;
mod thresholds;

pub use calibration::fit_calibration;
pub use metrics::{average_precision, pcl_points};
pub use summary::Summary;
pub use thresholds::fit_thresholds;
