//! `damier games find`.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use damier_games::{Heading, Order};
use damier_pdn::printable;

use super::filters::Filters;
use super::{CollectionFile, note_names};

#[derive(clap::Args)]
pub struct Args {
    /// Write the games as PDN
    #[arg(long, group = "form")]
    pdn: bool,
    /// Write their headings as JSON, one to a line
    #[arg(long, group = "form")]
    json: bool,
    /// Only count them
    #[arg(long, group = "form")]
    count: bool,
    /// id, date, white, black, event, result, rating or length, with - before it to descend [default: id]
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    sort: Option<Order>,
    /// Only the first so many
    #[arg(long, value_name = "N", conflicts_with = "count")]
    limit: Option<usize>,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(args: &Args, file: &CollectionFile) -> anyhow::Result<ExitCode> {
    let (filter, collection) = (args.filters.get()?, file.read()?);
    let mut out = BufWriter::new(io::stdout().lock());
    collection.reading(|| {
        note_names(&collection, &filter)?;
        let all = collection.find(&filter, args.sort.unwrap_or_default())?;
        let listed = &all[..all.len().min(args.limit.unwrap_or(usize::MAX))];
        if listed.len() < all.len() {
            let _ = writeln!(io::stderr(), "note: these are the first {} of {} games", listed.len(), all.len());
        }
        for &found in listed.iter().filter(|_| !args.count) {
            if args.pdn {
                write!(out, "{}", collection.game(found.id)?)?;
            } else if args.json {
                writeln!(out, "{}", serde_json::to_string(&collection.heading(found)?)?)?;
            } else {
                writeln!(out, "{:>8}  {}", found.id, describe(&collection.heading(found)?))?;
            }
        }
        if !args.pdn && !args.json {
            writeln!(out, "{} games", listed.len())?;
        }
        anyhow::Ok(out.flush()?)
    })?;
    Ok(ExitCode::SUCCESS)
}

/// A game on one line.
fn describe(game: &Heading) -> String {
    let player = |name, rating: Option<u32>| printable(name) + &rating.map(|it| format!(" ({it})")).unwrap_or_default();
    let players = format!("{} - {}", player(&game.white, game.white_rating), player(&game.black, game.black_rating));
    let place = if game.ply > 0 { format!(", at move {}", game.ply / 2 + 1) } else { String::new() };
    let variant = if game.variant == damier_board::Variant::default() { "" } else { game.variant.title() };
    let (date, result, event) = (game.date, game.result.to_string(), printable(&game.event));
    let line =
        format!("{date}  {players:52}  {result:3}  {:3} moves{place}  {event}  {variant}", game.plies.div_ceil(2));
    line.trim_end().to_owned()
}
