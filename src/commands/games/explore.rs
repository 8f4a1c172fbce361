//! `damier games explore`.

use std::io::{self, Write};
use std::process::ExitCode;

use damier_games::{Continuation, Heading};
use damier_pdn::printable;

use super::filters::Filters;
use super::{CollectionFile, note_names};

#[derive(clap::Args)]
pub struct Args {
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(args: &Args, file: &CollectionFile) -> anyhow::Result<ExitCode> {
    let (filter, collection, mut out) = (args.filters.get()?, file.read()?, io::stdout().lock());
    note_names(&collection, &filter)?;
    let explored = collection.explore(&filter)?;
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&explored)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    if !explored.moves.is_empty() {
        writeln!(out, "move       games  score    wins   draws  losses  rating  last  latest games")?;
    }
    for Continuation { pdn, games, wins, draws, losses, score, rating, last_year, examples, .. } in &explored.moves {
        let known = |number: &Option<u32>| number.map_or_else(|| "-".to_owned(), |number| number.to_string());
        let score = score.map_or_else(|| "-".to_owned(), |share| format!("{:.0}%", 100.0 * share));
        let (rating, year) = (known(rating), known(last_year));
        let examples = examples.iter().take(2).map(example).collect::<Vec<_>>().join("; ");
        writeln!(out, "{pdn:8}{games:8}{score:>7}{wins:8}{draws:8}{losses:8}{rating:>8}{year:>6}  {examples}")?;
    }
    writeln!(out, "{} games", explored.games)?;
    Ok(ExitCode::SUCCESS)
}

fn example(game: &Heading) -> String {
    format!("{} - {} {}", printable(&game.white), printable(&game.black), game.result)
}
