//! The Eyelevel command line: checks drafts, and trains, evaluates and exports models.

mod commands;
mod corpus;
mod device;
mod encoder;
mod engine;
mod evaluation;
mod files;
mod hub;
mod model;
mod recipe;
#[cfg(test)]
#[path = "../../tests/reference/mod.rs"]
mod reference;
mod run;
mod terminal;
mod train;

use std::process::ExitCode;

use clap::Parser;

/// The exit code of every error, as opposed to `check`'s 1 for findings.
const FAILURE: u8 = 2;

fn main() -> ExitCode {
    commands::Cli::parse().run().unwrap_or_else(|error| {
        terminal::error(&error);
        ExitCode::from(FAILURE)
    })
}
