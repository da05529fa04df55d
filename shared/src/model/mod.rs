//! The network with its bundle and tokenizer: from canonical text to scores.

mod architecture;
pub mod bundle;
mod category;
mod error;
#[cfg(feature = "model")]
pub mod network;
#[cfg(feature = "model")]
pub mod scorer;
mod scores;
#[cfg(feature = "model")]
mod threads;
mod thresholds;
#[cfg(feature = "model")]
mod tokenizer;
mod versioned;

pub use architecture::{Architecture, Capsules, EncoderConfig, HeadConfig, Order, Pooling};
pub use category::{Category, PerCategory};
pub use error::{Error, Result};
pub use scores::{Calibration, Platt, Scores, SentenceScores, logit, sigmoid};
#[cfg(feature = "model")]
pub(crate) use threads::side_by_side;
pub use thresholds::{PclThresholds, Sensitivity, Thresholds};
pub use versioned::from_versioned_json;
#[cfg(feature = "model")]
pub use {
    scorer::{Batching, Scorer, SentenceState},
    tokenizer::{Tokenizer, Window, read_tokenizer},
};
