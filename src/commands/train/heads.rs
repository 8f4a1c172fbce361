//! `damier train heads`.

use std::process::ExitCode;

use damier_engine::network::Network;
use damier_trainer::uncertainty;

use super::deep_files::DeepFiles;
use crate::{learning, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: DeepFiles,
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
    let weights = args.files.load()?.weights().clone();
    let (stop, bar) = (terminal::interrupt_flag()?, terminal::progress_bar(args.games, "games"));
    let weights = uncertainty::with_heads(weights, args.games, args.seed, &stop, &|| bar.inc(1))?;
    drop(bar);
    args.files.save(&Network::new(weights)?)
}
