//! `damier train endings`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::ensure;
use damier_engine::network::{Body, Network};
use damier_trainer::train::endings::{EndingsFit, GAMES, NODES};

use crate::paths::{self, Kind, PathArg};
use crate::{learning, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A deep network
    #[arg(value_name = "FILE", value_parser = paths::input())]
    network: PathArg,
    /// The network to write. It has no uncertainty heads
    #[arg(long, value_name = "FILE", value_parser = paths::output(Kind::Network))]
    out: PathArg,
    /// The games to learn from
    #[arg(long, default_value_t = GAMES, value_parser = clap::value_parser!(u64).range(1..=300_000))]
    games: u64,
    /// The soft node limit of a move: no iteration begins after this many
    #[arg(long, default_value_t = NODES, value_parser = learning::count())]
    nodes: u64,
    /// The random seed of the games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    tables: learning::Tables,
    #[command(flatten)]
    threads: learning::Threads,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.threads.start()?;
    let network = Arc::new(Network::load(&args.network)?);
    ensure!(
        matches!(network.weights().body, Body::Deep(_)),
        "{} is flat, and only a deep network has separate weights for kings",
        args.network.display()
    );
    let fit = EndingsFit { setup: args.tables.setup(network)?, games: args.games, nodes: args.nodes, seed: args.seed };
    let (stop, bar) = (terminal::interrupt_flag()?, terminal::progress_bar(args.games, "games"));
    let network = fit.run(&stop, &|| bar.inc(1))?;
    drop(bar);
    network.save(&args.out)?;
    writeln!(io::stdout(), "wrote {}", args.out.display())?;
    Ok(ExitCode::SUCCESS)
}
