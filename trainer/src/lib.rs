//! The Eyelevel command line, and its two editions of the model for other programs.
//!
//! ```
//! use eyelevel_core::Sensitivity;
//!
//! let checker = eyelevel::open_edition_for_any_use()?;
//! let paragraphs = checker.check_blocking("These poor souls need us.", Sensitivity::Normal)?;
//! assert!(paragraphs[0].flagged);
//! # anyhow::Ok(())
//! ```
//!
//! The modules are layers, which docs/development.md describes.

mod checking;
mod commands;
#[cfg(feature = "training")]
mod data;
#[cfg(feature = "training")]
mod release;
#[cfg_attr(not(feature = "training"), allow(dead_code, reason = "training uses the rest"))]
mod system;
#[cfg(feature = "training")]
mod training;

#[cfg(all(test, feature = "training"))]
mod fuzz;
#[cfg(all(test, feature = "training"))]
mod reference;

pub use commands::run;
pub use system::bundles::{open_bundle, open_edition_for_any_use, open_shipped_bundle};
