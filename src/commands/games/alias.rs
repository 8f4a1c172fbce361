//! `damier games alias`.

use std::io::{self, Write};
use std::process::ExitCode;

use damier_games::Player;
use damier_pdn::printable;

use super::CollectionFile;

#[derive(clap::Args)]
pub struct Args {
    /// The spelling to keep. With no other, the players that it fits are listed
    name: Option<String>,
    /// The spelling that is the same player
    other: Option<String>,
    /// Make each of this player's spellings a player of its own again
    #[arg(long, requires = "name", conflicts_with = "other")]
    undo: bool,
}

pub fn run(args: &Args, file: &CollectionFile) -> anyhow::Result<ExitCode> {
    let players = match (&args.name, &args.other) {
        (Some(name), Some(other)) => vec![file.change()?.alias(name, other)?],
        (Some(name), None) if args.undo => file.change()?.unalias(name)?,
        (Some(name), None) => file.read()?.players(name)?,
        (None, _) => file.read()?.aliased()?,
    };
    for Player { name, aliases, games, .. } in &players {
        let spellings: Vec<_> = std::iter::once(name).chain(aliases).map(|it| printable(it)).collect();
        writeln!(io::stdout(), "{}: {games} games", spellings.join(" = "))?;
    }
    Ok(ExitCode::SUCCESS)
}
