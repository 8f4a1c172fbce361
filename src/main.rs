//! The `damier` binary: flags and terminal output. The work is done in the workspace's other crates.

mod commands;
mod diagram;
mod flags;
mod learning;
mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// An engine for international (10x10) draughts. With no command, it speaks the Hub protocol to a GUI.
#[derive(Parser)]
#[command(name = "damier", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Some(command) => command.run(),
        None => commands::speak_hub(),
    };
    outcome.unwrap_or_else(|error| {
        if terminal::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        // Standard error may be closed too, and then the exit status is all that is left.
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::FAILURE
    })
}
