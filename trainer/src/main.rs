//! The Eyelevel command line: checks drafts, and trains, evaluates and exports models.

mod augment;
mod commands;
mod corpus;
mod device;
mod encoder;
mod engine;
mod evaluation;
mod export;
mod features;
mod files;
#[cfg(test)]
#[path = "../../tests/fuzz.rs"]
mod fuzz;
mod hub;
mod model;
mod pretrained;
mod recipe;
mod records;
#[cfg(test)]
#[path = "../../tests/reference/mod.rs"]
mod reference;
mod run;
mod site;
mod tasks;
mod teacher;
mod terminal;
mod train;
mod translation;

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
