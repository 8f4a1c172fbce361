//! `damier book`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use damier_analysis::Opening;
use damier_board::{Position, Rules, Variant};
use damier_engine::book::{Book, BookMove, Variety};
use damier_engine::{Score, Signals};
use damier_pdn::{self as pdn, MoveNumber};
use damier_system::file;
use damier_trainer::book::{BookConfig, Builder, SeedGames};

use super::pdn::source::Source;
use crate::flags::{EncodingFlag, VariantFlag};
use crate::paths::{self, Kind, PathArg};
use crate::searching::NetworkFlag;
use crate::{flags, terminal};

const MAX_POSITIONS: u64 = 2_000_000;
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Grow a book with the engine's own search. Ctrl-C saves it, and the same command goes on from there
    Build(Build),
    /// List the moves of a position, with their scores and games
    Show(Show),
}

#[derive(clap::Args)]
struct Build {
    /// The book to write, and to go on from if it exists
    #[arg(long, value_name = "FILE", default_value = "damier.book", value_parser = paths::output(Kind::Book))]
    book: PathArg,
    /// Replace the book, instead of going on from it
    #[arg(long)]
    fresh: bool,
    /// The number of positions to reach
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_POSITIONS))]
    positions: usize,
    /// The soft node limit of each position's search: no iteration begins after this many
    #[arg(long, value_name = "N", default_value_t = 40_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    root: flags::Fen,
    /// PDN files whose openings go into the book first, with how often each move was played and how it scored
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = paths::input())]
    games: Vec<PathArg>,
    #[command(flatten)]
    encoding: EncodingFlag,
    /// The plies to take from each game
    #[arg(long, value_name = "N", default_value_t = 20, requires = "games", value_parser = clap::value_parser!(u8).range(1..))]
    plies: u8,
    /// Follow the named openings first, and further than other lines
    #[arg(long)]
    named_openings: bool,
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    network: NetworkFlag,
    /// Positions to search in parallel; the book does not depend on it
    #[arg(long, value_name = "N", default_value_t = flags::all_cores(), value_parser = flags::thread_count())]
    threads: usize,
}

#[derive(clap::Args)]
struct Show {
    /// The book to look into [default: the built-in one]
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    book: Option<PathArg>,
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    setup: flags::Setup,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.action {
        Action::Build(args) => build(args),
        Action::Show(args) => show(args),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn build(args: &Build) -> anyhow::Result<()> {
    let root = args.root.position(args.variant.get())?;
    anyhow::ensure!(root.has_move(), "{} has no move in {root}", root.turn());
    anyhow::ensure!(
        !args.named_openings || root.variant() == Variant::Normal,
        "--named-openings is for the normal game, not {} draughts",
        root.variant()
    );
    let engine = args.network.config(Some(root.variant()))?;
    let existing =
        if args.fresh || !args.book.exists() { Book::default() } else { Book::load_for(&args.book, root.variant())? };
    let lines = Opening::lines().filter(|_| args.named_openings);
    let main_lines = lines.flat_map(|line| line.positions().to_vec()).collect();
    let config =
        BookConfig { root, main_lines, positions: args.positions, nodes: args.nodes, threads: args.threads, engine };
    let mut builder = Builder::new(config, &existing, read_games(args, &root)?)?;

    let signals = Signals::new();
    let interrupt = signals.clone();
    terminal::on_interrupt(move || interrupt.stop())?;
    let bar = terminal::progress_bar(args.positions as u64, "positions").with_position(existing.len() as u64);
    // The first batch is saved at once, so that an unwritable path fails before a long build.
    let mut next_save = Instant::now();
    while builder.grow(&signals, &|| bar.inc(1)) {
        if Instant::now() >= next_save {
            save(&builder, &args.book)?;
            next_save = Instant::now() + SAVE_INTERVAL;
        }
    }
    drop(bar);
    if builder.positions() > 0 {
        save(&builder, &args.book)?;
    }
    let (positions, name) = (builder.positions(), args.book.display());
    anyhow::ensure!(!signals.is_stopped(), "interrupted with {positions} positions in {name}: build again to go on");
    Ok(writeln!(io::stdout(), "{positions} positions in {name}")?)
}

fn save(builder: &Builder, path: &Path) -> anyhow::Result<()> {
    file::write_whole(path, &builder.file()).with_context(|| format!("cannot write {}", path.display()))
}

fn read_games(args: &Build, root: &Position) -> anyhow::Result<SeedGames> {
    let (mut seeds, mut bad, mut elsewhere) = (SeedGames::default(), 0_u64, 0_u64);
    for path in &args.games {
        let mut source = Source::new(path, args.encoding.get(), root.variant())?;
        while let Some(entry) = source.next_entry()? {
            source.report(&entry);
            match &entry.record {
                Ok(record) => elsewhere += u64::from(!seeds.add(&record.game(), record.outcome(), root, args.plies)),
                Err(_) => bad += 1,
            }
        }
    }
    if !args.games.is_empty() {
        let summary = format!(
            "{} games counted, {bad} bad, {elsewhere} with no move from the book's first position",
            seeds.games()
        );
        anyhow::ensure!(seeds.games() > 0, summary);
        writeln!(io::stdout(), "{summary}")?;
    }
    Ok(seeds)
}

fn show(args: &Show) -> anyhow::Result<()> {
    let game = args.setup.game(args.variant.get(), Rules::default())?;
    let (position, number) = (*game.position(), MoveNumber::first(game.start().turn()).after(game.moves().len()));
    let book = args.book.as_deref().map(|path| Book::load_for(path, game.variant())).transpose()?;
    let book = book.unwrap_or_else(|| {
        if game.variant() == Book::built_in().variant() { Book::built_in() } else { Book::default() }
    });
    let mut out = io::stdout().lock();
    writeln!(out, "book: {} positions\nFEN: {position}", book.len())?;
    let Some(entry) = book.entry(&position) else { return Ok(writeln!(out, "not in the book")?) };

    let has_games = entry.moves.iter().any(|listed| listed.games.total() > 0);
    let candidates = book.candidates(&position, Variety::default());
    writeln!(out, "\n  move    score{}  line", if has_games { "   games  points  results       " } else { "" })?;
    for listed in &entry.moves {
        const PLIES_SHOWN: usize = 8;
        let mut line = book.line(&position, listed.mv);
        line.truncate(PLIES_SHOWN);
        let (mark, name) = (if candidates.contains(listed) { '*' } else { ' ' }, position.pdn_move(listed.mv));
        let games = if has_games { games_columns(listed) } else { String::new() };
        let line = pdn::numbered_moves(&position, number, &line);
        writeln!(out, "{mark} {name:6} {:+6}{games}  {line}", Score::new(listed.score.into()))?;
    }
    let advice = if candidates.is_empty() { "the engine searches here" } else { "the engine plays those marked *" };
    Ok(writeln!(out, "\n{} moves; {advice}", entry.moves.len())?)
}

fn games_columns(BookMove { games, .. }: &BookMove) -> String {
    let (points, results) = games.share_of_points().map_or_else(Default::default, |share| {
        (format!("{:.0}%", 100.0 * share), format!("+{} ={} -{}", games.wins, games.draws, games.losses))
    });
    format!(" {:7}  {points:>6}  {results:14}", games.total())
}
