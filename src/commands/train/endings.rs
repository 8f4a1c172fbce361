//! `damier train endings`.

use std::process::ExitCode;
use std::sync::Arc;

use damier_trainer::train::endings::{EndingsFit, GAMES, NODES};

use super::deep_files::DeepFiles;
use crate::{learning, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: DeepFiles,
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
    let network = Arc::new(args.files.load()?);
    let fit = EndingsFit { setup: args.tables.setup(network)?, games: args.games, nodes: args.nodes, seed: args.seed };
    let (stop, bar) = (terminal::interrupt_flag()?, terminal::progress_bar(args.games, "games"));
    let network = fit.run(&stop, &|| bar.inc(1))?;
    drop(bar);
    args.files.save(&network)
}
