//! `damier games prepare`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use damier_analysis::html::PreparationPage;
use damier_analysis::preparation::{Choice, PlayerGame, Preparation};
use damier_analysis::{Language, map_in_order};
use damier_engine::{Config, Signals};
use damier_games::{Appearance, Career};
use damier_pdn::printable;

use super::filters::HeadingFilters;
use super::{CollectionFile, note_names};
use crate::commands::batch::with_page;
use crate::paths::{self, Kind, PathArg};
use crate::searching::NetworkFlag;
use crate::{flags, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The player
    name: String,
    /// Also write the report with its diagrams, as one HTML file to print
    #[arg(long, value_name = "FILE", value_parser = paths::output(Kind::Html))]
    html: Option<PathArg>,
    /// Write the mistakes as exercises in PDN, instead of the report as text
    #[arg(long)]
    pdn: bool,
    /// The language of the page and the exercises: en, fr or nl
    #[arg(long, value_name = "CODE", default_value_t)]
    language: Language,
    /// The most positions that the engine judges, the repeated and the latest first
    #[arg(long, value_name = "N", default_value_t = 3000)]
    positions: usize,
    /// Nodes for a move that looks wrong
    #[arg(long, default_value_t = Choice::DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Threads [default: all cores]
    #[arg(long, value_parser = flags::thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    network: NetworkFlag,
    #[command(flatten)]
    filters: HeadingFilters,
}

pub fn run(args: &Args, file: &CollectionFile) -> anyhow::Result<ExitCode> {
    let (mut preparation, mut choices) = gather(args, file)?;
    choices.truncate(args.positions);
    judge(args, &mut preparation, choices)?;
    let page = PreparationPage { preparation: &preparation, language: args.language, link: &|_, _| None };
    with_page(args.html.as_deref(), |out| Ok(out.map(|out| page.write(out)).transpose()?))?;
    if args.pdn {
        preparation.exercises(args.language).iter().try_for_each(|record| write!(io::stdout(), "{record}"))?;
    } else {
        write!(io::stdout(), "{preparation}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn gather(args: &Args, file: &CollectionFile) -> anyhow::Result<(Preparation, Vec<Choice>)> {
    let (collection, filter) = (file.read()?, args.filters.get());
    collection.reading(|| {
        note_names(&collection, &filter)?;
        let Career { player, variant, games, in_other_variants } = collection.career(&args.name, &filter)?;
        for other in collection.players(&args.name)?.iter().filter(|other| other.name != player.name) {
            let _ = writeln!(io::stderr(), "note: the name also fits {}, who is left out", printable(&other.name));
        }
        ensure!(!games.is_empty(), "no game of {} passes the filters", printable(&player.name));
        let game = |Appearance { id, side, opponent }| Ok(PlayerGame::new(id, side, opponent, &collection.game(id)?));
        let games = games.into_iter().map(game).collect::<anyhow::Result<_>>()?;
        Ok(Preparation::new(player.name, variant, games, in_other_variants))
    })
}

fn judge(args: &Args, preparation: &mut Preparation, choices: Vec<Choice>) -> anyhow::Result<()> {
    let config = Config { tt_size_log2: Choice::TT_SIZE_LOG2, ..args.network.config(Some(preparation.variant))? };
    let threads = args.threads.unwrap_or_else(flags::all_cores);
    let engines = (0..threads).map(|_| config.engine()).collect::<Result<_, _>>()?;
    let (signals, bar) = (Signals::new(), terminal::progress_bar(choices.len() as u64, "positions"));
    let work = |engine: &mut _, choice: Choice| (choice.judge(engine, args.nodes, &signals), choice);
    map_in_order(engines, &signals, choices.into_iter().map(Ok), work, |(verdict, choice)| {
        bar.inc(1);
        preparation.add_verdict(choice, verdict?);
        Ok(())
    })
}
