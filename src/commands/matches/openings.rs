//! `damier match openings`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use damier_arena::openings;
use damier_board::Game;
use damier_engine::Limits;

use super::flags::hundredths;
use crate::flags::VariantFlag;
use crate::searching::NetworkFlag;
use crate::terminal;

/// The command gives up after this many candidates in a row that were duplicates or outside the range of leads.
const MAX_MISSES: u32 = 2000;

#[derive(clap::Args)]
pub struct Args {
    /// How many to write
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// Picks the set
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    variant: VariantFlag,
    /// The smallest lead that the search must see for one side, in men
    #[arg(long, value_name = "MEN", default_value = "0.1", value_parser = |text: &str| hundredths(text, 0))]
    min_lead: i32,
    /// The largest such lead, in men
    #[arg(long, value_name = "MEN", default_value = "0.6", value_parser = |text: &str| hundredths(text, 0))]
    max_lead: i32,
    /// Nodes for the search of each candidate
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    network: NetworkFlag,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(args.min_lead <= args.max_lead, "--min-lead is above --max-lead");
    let mut engine = args.network.config(Some(args.variant.get()))?.sized_for(args.nodes).engine()?;
    let mut has_wanted_lead = |position| {
        engine.new_game();
        let score = engine.search_silently(&Game::new(position), &Limits::to_nodes(args.nodes)).score();
        (args.min_lead..=args.max_lead).contains(&score.hundredths().abs())
    };
    let bar = terminal::progress_bar(args.count, "openings");
    let (mut seen, mut misses) = (HashSet::new(), 0);
    for position in (0..).map(|index| openings::generate(args.variant.get(), args.seed, index)) {
        // An opening with the colours swapped makes the same pair of games.
        if seen.contains(&position.turned()) || !seen.insert(position) || !has_wanted_lead(position) {
            misses += 1;
            ensure!(misses < MAX_MISSES, "found only {} such openings: widen the range of leads", bar.position());
            continue;
        }
        misses = 0;
        bar.suspend(|| writeln!(io::stdout(), "{position}"))?;
        bar.inc(1);
        if bar.position() == args.count {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}
