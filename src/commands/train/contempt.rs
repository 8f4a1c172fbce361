//! `damier train contempt`.

use std::io::{self, Write};
use std::process::ExitCode;

use damier_engine::network::Network;
use damier_trainer::train::contempt::Plan;

use crate::paths::{self, PathArg};
use crate::{learning, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The network to write
    #[arg(long, value_name = "FILE", value_parser = paths::output())]
    out: PathArg,
    /// An earlier network, to join the opponents. Give it once for each
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    opponent: Vec<PathArg>,
    /// Games to learn from
    #[arg(long, default_value_t = 60_000, value_parser = learning::count())]
    games: u64,
    /// Nodes a move for the stronger side. Its opponents get from a half to a sixteenth
    #[arg(long, default_value_t = 600, value_parser = learning::count())]
    nodes: u64,
    /// Another seed gives other opponents and games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    contestant: learning::Contestant,
    #[command(flatten)]
    threads: learning::Threads,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.threads.start()?;
    let player = args.contestant.player()?;
    let earlier =
        args.opponent.iter().map(|path| Network::load_for(path, player.variant())).collect::<Result<_, _>>()?;
    let plan = Plan { player, earlier, games: args.games, nodes: args.nodes, seed: args.seed };
    let (stop, bar) = (terminal::interrupt_flag()?, terminal::progress_bar(args.games, "games"));
    plan.run(&stop, &|games| bar.set_position(games))?.save(&args.out)?;
    drop(bar);
    writeln!(io::stdout(), "wrote {} from {} games", args.out.display(), args.games)?;
    Ok(ExitCode::SUCCESS)
}
