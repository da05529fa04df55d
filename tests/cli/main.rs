//! The command line, run as a user runs it.

mod augment;
mod behaviour;
mod bundles;
mod check;
mod distill;
mod formats;
mod hub;
mod methods;
mod real_data;
mod scores;
mod support;
mod train;
