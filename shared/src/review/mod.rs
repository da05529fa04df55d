//! What a writer does with findings: filtering them, and deciding on them.

mod filter;
mod keys;

pub use filter::Filter;
pub use keys::decision_keys;
