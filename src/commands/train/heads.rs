//! `damier train heads`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use damier_engine::network::{Body, Network};
use damier_trainer::uncertainty;

use crate::paths::{self, Kind, PathArg};
use crate::{learning, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A deep network
    #[arg(value_name = "FILE", value_parser = paths::input())]
    network: PathArg,
    /// The network to write
    #[arg(long, value_name = "FILE", value_parser = paths::output(Kind::Network))]
    out: PathArg,
    /// The games from whose searches the heads learn
    #[arg(long, default_value_t = uncertainty::GAMES, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    games: u64,
    /// The random seed of those games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: learning::Threads,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.threads.start()?;
    let weights = Network::load(&args.network)?.weights().clone();
    ensure!(
        matches!(weights.body, Body::Deep(_)),
        "{} is flat, and only a deep network can have these heads",
        args.network.display()
    );
    let (stop, bar) = (terminal::interrupt_flag()?, terminal::progress_bar(args.games, "games"));
    let weights = uncertainty::with_heads(weights, args.games, args.seed, &stop, &|| bar.inc(1))?;
    drop(bar);
    Network::new(weights)?.save(&args.out)?;
    writeln!(io::stdout(), "wrote {}", args.out.display())?;
    Ok(ExitCode::SUCCESS)
}
