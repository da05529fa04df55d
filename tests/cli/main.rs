//! The command line, run as a user runs it.

mod augment;
mod behaviour;
mod bundles;
mod check;
mod distill;
mod files;
mod formats;
mod hub;
mod methods;
mod own_labels;
mod real_data;
mod scores;
mod serve;
mod support;
mod train;
