//! Finds patronizing and condescending language (PCL) in a draft, natively and in the browser.
//!
//! ```
//! # #[cfg(feature = "cpu")] {
//! use eyelevel_core::{Checker, Sensitivity};
//!
//! let bundle = std::path::Path::new("../models/open");
//! let checker = Checker::open(|file| anyhow::Ok(std::fs::read(bundle.join(file))?))?;
//! let paragraphs = checker.check_blocking("These poor souls need us.", Sensitivity::Normal)?;
//! assert!(paragraphs[0].passages[0].key_words.iter().any(|key| key.text.contains("poor souls")));
//! # }
//! # anyhow::Ok(())
//! ```
//!
//! Text flows one way: bytes → `document` → [paragraphs](text::paragraphs) → [canonical text](text::Canonical)
//! → token windows → network → [`Scores`] → [passages](judge) → [`review`] → [`report`]. `Checker` runs
//! it from paragraphs to passages. The crate touches no file, network, page or terminal.

mod advice;
mod architecture;
pub mod bundle;
mod category;
mod error;
mod judging;
pub mod limits;
pub mod report;
pub mod review;
mod scores;
mod terms;
pub mod text;
mod thresholds;
mod versioned;

pub use advice::{Advice, Habit, Rewrite};
pub use architecture::{Architecture, Capsules, EncoderConfig, HeadConfig, Order, Pooling};
pub use category::{Category, PerCategory};
pub use error::{Error, Result};
pub use judging::judge;
pub use scores::{Calibration, Platt, Scores, SentenceScores, logit, sigmoid};
pub use thresholds::{PclThresholds, Sensitivity, Thresholds};
pub use versioned::from_versioned_json;

#[cfg(feature = "readers")]
pub mod document;
#[cfg(feature = "readers")]
mod language;
#[cfg(feature = "readers")]
pub use language::is_foreign;

#[cfg(feature = "model")]
mod checker;
#[cfg(feature = "model")]
#[doc(hidden)]
pub mod cpu;
#[cfg(feature = "model")]
pub mod network;
#[cfg(feature = "model")]
mod scorer;
#[cfg(feature = "model")]
mod tokenizer_file;
#[cfg(feature = "model")]
mod tokens;
#[cfg(feature = "model")]
mod word_pieces;

#[cfg(feature = "model")]
pub use {
    checker::Checker,
    scorer::{Batching, Scorer},
    tokenizer_file::read_tokenizer,
    tokens::{Tokenizer, Window},
};
