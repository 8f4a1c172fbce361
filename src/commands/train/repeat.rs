//! `damier train loop`.

use std::io::{self, Write};
use std::process::ExitCode;

use damier_arena::stats::{Model, Sprt};
use damier_trainer::generations::{Course, Generation, Progress};
use damier_trainer::train;

use super::Fit;
use crate::commands::selfplay::DEFAULT_NODES;
use crate::paths::{self, PathArg};
use crate::{learning, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Where the games, the networks and the loop's state are kept. The same command resumes from it
    #[arg(long, value_parser = paths::output_dir(Course::writes))]
    dir: PathArg,
    /// Stop after this generation [default: go on until interrupted]
    #[arg(long)]
    generations: Option<u32>,
    /// Games of the first generation; each later one plays half as many again
    #[arg(long, default_value_t = 5000, value_parser = learning::count())]
    games: u64,
    /// The most games that a generation grows to
    #[arg(long, default_value_t = 500_000, value_parser = learning::count())]
    most_games: u64,
    /// In self-play, no iteration begins after this many nodes
    #[arg(long, default_value_t = DEFAULT_NODES, value_parser = learning::count())]
    nodes: u64,
    /// Tries for each game at a short line from a position inside a search's tree
    #[arg(long, default_value_t = 0)]
    branches: u8,
    /// How many of the latest generations' games a network learns from
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    /// The most pairs of games in the test of a new network
    #[arg(long, default_value_t = 1000, value_parser = learning::count())]
    test_pairs: u64,
    /// Nodes a move in that test
    #[arg(long, default_value_t = 5000, value_parser = learning::count())]
    test_nodes: u64,
    #[command(flatten)]
    fit: Fit,
    #[command(flatten)]
    tables: learning::Tables,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let recipe = args.fit.recipe(args.fit.variant.get())?;
    args.fit.threads.start()?;
    let course = Course {
        dir: args.dir.to_path_buf(),
        start: args.tables.player(recipe.from.clone())?,
        first_games: args.games,
        most_games: args.most_games.max(args.games),
        nodes: args.nodes,
        branches: args.branches,
        window: args.window,
        labelling: args.fit.labelling(),
        recipe,
        sprt: Sprt::new(Model::Normalised, 0.0, 20.0)?,
        test_pairs: args.test_pairs,
        test_nodes: args.test_nodes,
    };
    let (stop, bar) = (terminal::interrupt_flag()?, terminal::progress_bar(0, "done"));
    let show = |progress: Progress| {
        let (stage, done, length) = match progress {
            Progress::Playing(played) => ("(self-play)", played.games, played.games_due),
            Progress::Training(train::Progress::Step { done, steps }) => ("(training)", done, steps),
            Progress::Training(train::Progress::Epoch { .. }) => return,
            Progress::Testing(results) => ("(test)", results.pairs(), args.test_pairs),
        };
        if bar.message() != stage {
            bar.reset();
            bar.set_message(stage);
        }
        bar.set_length(length);
        bar.set_position(done);
    };
    course.run(args.generations.unwrap_or(u32::MAX), &stop, &show, &mut |generation| {
        // A reader that has left is no reason to end the loop.
        let _ = bar.suspend(|| writeln!(io::stdout(), "{}", describe(&generation, &course.sprt)));
    })?;
    drop(bar);
    writeln!(io::stdout(), "the best network is {}", course.best_network().display())?;
    Ok(ExitCode::SUCCESS)
}

fn describe(generation: &Generation, sprt: &Sprt) -> String {
    let Generation { number, positions, results, promoted } = generation;
    let elo = results.elo().map(|elo| format!("{:+.1} ± {:.1} Elo, ", elo.value, elo.margin())).unwrap_or_default();
    let (games, llr) = (2 * results.pairs(), sprt.llr(results));
    let verdict = if *promoted { "promoted" } else { "not promoted" };
    format!("generation {number}: {positions} positions, {elo}{games} games, LLR {llr:.2}, {verdict}")
}
