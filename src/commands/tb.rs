//! `damier tb`.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use damier_board::{DrawCounters, Position, Rules};
use damier_engine::endgame::{
    self, BUILT_IN_PIECES, Builder, CheckError, Checker, Cost, Ending, MOST_PIECES, Material, Outcome, Slice,
    Tablebases,
};
use indicatif::{HumanBytes, HumanDuration, ProgressBar};

use crate::{flags, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The directory of the tables [default: `tables` in the data directory]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(long, global = true, value_parser = flags::thread_count())]
    threads: Option<usize>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build the tables that are not there yet
    Build(Build),
    /// Give the value of a position and of each of its moves
    Probe {
        /// The position, such as W:WK26,41,K45:BK5
        #[arg(long)]
        fen: String,
    },
    /// Count the results of one material, with White to move
    Stats {
        /// Four digits: White's kings and men, then Black's
        #[arg(value_name = "KMkm")]
        material: String,
    },
    /// Check every position against its successors
    Verify {
        /// Check only the tables of up to this many pieces
        #[arg(long, value_parser = piece_count(), default_value_t = MOST_PIECES)]
        pieces: u32,
    },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("tables").required(true))]
struct Build {
    /// Build every table of up to this many pieces
    #[arg(long, group = "tables", value_parser = piece_count())]
    pieces: Option<u32>,
    /// Build one material, and all that it can turn into
    #[arg(long, group = "tables", value_name = "KMkm")]
    material: Option<String>,
}

fn piece_count() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(2..=i64::from(MOST_PIECES))
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let threads = args.threads.unwrap_or_else(flags::all_cores);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start the threads")?;
    pool.install(|| match &args.action {
        Action::Build(wanted) => build(args, wanted, threads),
        Action::Probe { fen } => probe(args, &fen.parse().context("bad FEN")?),
        Action::Stats { material } => stats(args, material.parse()?),
        Action::Verify { pieces } => verify(args, *pieces),
    })
}

/// Opens the tables, names each file that is left out, and counts those.
fn open(args: &Args, most_pieces: u32) -> anyhow::Result<(Tablebases, usize)> {
    let (tables, left_out) = Tablebases::chosen_or_installed(args.dir.as_deref(), most_pieces);
    if let Some(dir) = args.dir.as_ref().filter(|dir| !dir.exists()) {
        writeln!(io::stderr(), "warning: there is no directory {}: only the built-in tables are used", dir.display())?;
    }
    for file in &left_out {
        writeln!(io::stderr(), "warning: {file}")?;
    }
    Ok((tables, left_out.len()))
}

fn progress_bar(slices: &[Slice]) -> ProgressBar {
    let bar = terminal::progress_bar(slices.iter().map(|slice| slice.entries()).sum(), "entries");
    bar.enable_steady_tick(Duration::from_secs(1));
    bar
}

fn build(args: &Args, wanted: &Build, threads: usize) -> anyhow::Result<ExitCode> {
    let plan = match &wanted.material {
        Some(material) => Slice::needed_for(material.parse()?),
        None => Slice::up_to(wanted.pieces.unwrap_or(BUILT_IN_PIECES)),
    };
    let dir = args.dir.clone().or_else(endgame::default_dir).context("there is no data directory: give --dir")?;
    let mut builder = Builder::new(&dir, || {
        let _ = writeln!(io::stderr(), "waiting for another build in {} to end", dir.display());
    })?;
    let (to_build, damaged) = builder.resume(&plan)?;
    for file in damaged {
        writeln!(io::stderr(), "warning: {} will be built again: {}", file.path.display(), file.cause)?;
    }
    let mut out = io::stdout().lock();
    if !to_build.is_empty() {
        let cost = Cost::of(&to_build);
        let (disk, memory) = (HumanBytes(cost.disk_bytes), HumanBytes(cost.memory_bytes));
        let time = HumanDuration(cost.work / threads.min(flags::all_cores()) as u32);
        writeln!(out, "building {} slices in {}", to_build.len(), dir.display())?;
        writeln!(out, "expect about {time}, {disk} on disk and up to {memory} of memory")?;
    }
    let bar = progress_bar(&to_build);
    for &slice in &to_build {
        bar.set_message(slice.to_string());
        let started = Instant::now();
        let size = HumanBytes(builder.build(slice)?);
        bar.suspend(|| writeln!(out, "{}: {size} in {:.1} s", slice.file_name(), started.elapsed().as_secs_f64()))?;
        bar.inc(slice.entries());
    }
    drop(bar);
    writeln!(out, "{} slices built, {} already there", to_build.len(), plan.len() - to_build.len())?;
    Ok(ExitCode::SUCCESS)
}

fn probe(args: &Args, position: &Position) -> anyhow::Result<ExitCode> {
    let pieces = position.occupied().count();
    let (tables, _) = open(args, if pieces <= MOST_PIECES { pieces.max(2) } else { 0 })?;
    let mut out = io::stdout().lock();
    let Some(outcome) = tables.probe(position) else {
        match pieces {
            ..=MOST_PIECES => writeln!(out, "no table has this position: see `damier tb build --pieces {pieces}`")?,
            _ => writeln!(out, "the position has {pieces} pieces, and tables have at most {MOST_PIECES}")?,
        }
        writeln!(out, "unknown")?;
        return Ok(ExitCode::SUCCESS);
    };
    let counters = DrawCounters::new(position, Rules::default());
    let mut moves = position.legal_moves();
    moves.sort_by_key(|mv| (mv.origin(), mv.target(), mv.victims().bits()));
    let mut rows: Vec<_> = (moves.iter())
        .map(|&mv| (mv, tables.probe(&position.play_unchecked(mv)).map(Outcome::reversed)))
        .map(|(mv, outcome)| (position.pdn_move(mv), outcome, tables.ending_after(position, counters, mv)))
        .collect();
    rows.sort_by_key(|&(_, outcome, ending)| Reverse((outcome, ending.map(Ending::merit))));
    for (text, outcome, ending) in rows {
        writeln!(out, "{text:<6} {}", describe(outcome, ending))?;
    }
    if outcome != Outcome::Draw {
        writeln!(out, "position: {}", describe(Some(outcome), tables.ending(position, counters)))?;
    }
    writeln!(out, "{outcome}")?;
    Ok(ExitCode::SUCCESS)
}

/// A result that ignores the rules that count moves, and what those rules make of it.
fn describe(outcome: Option<Outcome>, ending: Option<Ending>) -> String {
    let plies = |count: u32| if count == 1 { "1 ply".to_owned() } else { format!("{count} plies") };
    match (outcome, ending) {
        (None, _) => "unknown".to_owned(),
        (Some(outcome @ Outcome::Draw), _) | (Some(outcome), None) => outcome.to_string(),
        (Some(outcome), Some(ending)) => match ending.outcome {
            Outcome::Draw => format!("{outcome} (but drawn by a move-count rule)"),
            _ if ending.to_the_end => format!("{outcome} ({} to the end)", plies(ending.plies)),
            _ => format!("{outcome} ({} to a capture or a man's move)", plies(ending.plies)),
        },
    }
}

fn stats(args: &Args, material: Material) -> anyhow::Result<ExitCode> {
    let (tables, _) = open(args, material.pieces())?;
    let counts = Checker::new(tables).count(material).map_err(|error| match error {
        CheckError::NoTable(_) => anyhow::anyhow!("{error}: see `damier tb build --pieces {}`", material.pieces()),
        _ => error.into(),
    })?;
    let mut out = io::stdout().lock();
    writeln!(out, "{} positions with White to move", counts.positions())?;
    writeln!(out, "{} wins and losses are drawn by a move-count rule", counts.drawn_by_rule)?;
    writeln!(out, "the longest distance is {} plies", counts.longest)?;
    writeln!(out, "{} wins, {} draws, {} losses", counts.wins, counts.draws, counts.losses)?;
    Ok(ExitCode::SUCCESS)
}

fn verify(args: &Args, most_pieces: u32) -> anyhow::Result<ExitCode> {
    if let Some(dir) = &args.dir {
        dir.read_dir().with_context(|| format!("cannot read {}", dir.display()))?;
    }
    let (tables, mut failed) = open(args, most_pieces)?;
    let slices = tables.slices();
    let (mut checker, mut passed) = (Checker::new(tables), 0);
    let (mut out, bar) = (io::stdout().lock(), progress_bar(&slices));
    for slice in slices {
        bar.set_message(slice.to_string());
        match checker.verify(slice) {
            Ok(counts) => {
                passed += 1;
                bar.suspend(|| writeln!(out, "{slice}: {} positions agree with their moves", counts.positions()))?;
            }
            Err(error) => {
                failed += 1;
                bar.suspend(|| writeln!(io::stderr(), "error: {error}"))?;
            }
        }
        bar.inc(slice.entries());
    }
    drop(bar);
    writeln!(out, "{passed} passed, {failed} failed")?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
