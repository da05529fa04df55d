//! The command line, run as a user runs it.

mod bundles;
mod check;
mod formats;
mod hub;
mod real_data;
mod support;
mod train;
