//! `damier hub`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use damier_play::player::Player;

#[derive(clap::Args, Default)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<ExitCode> {
    // A client must find standard error silent, even one that was itself started in a terminal.
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        let hint =
            "damier is waiting for Hub commands from a GUI. Type quit, then see `damier --help` for what else it does.";
        writeln!(io::stderr(), "{hint}")?;
    }
    damier_play::hub::speak(Player::new()?)?;
    Ok(ExitCode::SUCCESS)
}
