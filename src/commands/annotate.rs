//! `damier annotate`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use damier_analysis::html::Report;
use damier_analysis::{Batch, Effort, Reviewed, annotated};
use damier_engine::{Engine, Settings, Signals};
use damier_protocol::pdn::{Entry, Reader};
use damier_system::file;
use indicatif::ProgressBar;

use super::analyze::{installed_tables, ready_engine};
use super::pdn::source::{self, Source};
use crate::{flags, terminal};

/// 16 MiB for each game under way: short searches need no more, and it is cleared for every game.
const TABLE_SIZE_LOG2: u32 = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A PDN file, or - for standard input
    file: PathBuf,
    /// Seconds for each move [default: 0.04, and up to 0.3 in a short game]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time: Option<Duration>,
    /// Nodes for each move instead, which gives the same output on every run
    #[arg(long, conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Also write a report with graphs and diagrams, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Threads [default: all cores]
    #[arg(long, value_parser = flags::thread_count())]
    threads: Option<usize>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let source = Source::open(&args.file)?;
    let signals = Signals::new();
    let interrupt = signals.clone();
    terminal::on_interrupt(move || interrupt.stop())?;
    let all_good = match &args.html {
        None => annotate(args, source, &signals, |_| Ok(()))?,
        Some(path) => annotate_with_report(args, source, &signals, path)?,
    };
    ensure!(!signals.is_stopped(), "interrupted: the games that were left are written with no annotations");
    Ok(if all_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn annotate_with_report(args: &Args, source: Source, signals: &Signals, path: &Path) -> anyhow::Result<bool> {
    let is_input = path.canonicalize().is_ok_and(|path| args.file.canonicalize().is_ok_and(|file| file == path));
    ensure!(!is_input, "the report would replace the games in {}: give --html another name", path.display());
    let title = args.file.file_stem().filter(|&stem| stem != "-").map_or("Games".into(), |stem| stem.to_string_lossy());
    let written = file::write_whole_with(path, |out| {
        let mut report = Report::begin(out, &title)?;
        let all_good = annotate(args, source, signals, |game| report.add(game))?;
        report.finish()?;
        anyhow::Ok(all_good)
    });
    written.with_context(|| format!("no report is written to {}", path.display()))
}

/// Writes every game to standard output, and tells whether all were good.
fn annotate(
    args: &Args,
    mut source: Source,
    signals: &Signals,
    mut add_to_report: impl FnMut(&Reviewed) -> io::Result<()>,
) -> anyhow::Result<bool> {
    let name = source.name.clone();
    let mut entries = std::iter::from_fn(|| source.next_entry().transpose());
    let threads = args.threads.unwrap_or_else(flags::all_cores);
    let first: Vec<_> = entries.by_ref().take(threads).collect();
    let engines = engines(args, threads, first.len().max(1))?;

    let bar = progress_bar(&args.file);
    let effort = args.time.map(Effort::Time).or(args.nodes.map(Effort::Nodes));
    let batch = Batch { effort, signals, on_ply: &|| bar.inc(1) };
    let mut all_good = true;
    batch.run(engines, first.into_iter().chain(entries), |game| {
        all_good &= game.entry.record.is_ok();
        add_to_report(&game)?;
        let text = match (&game.entry.record, &game.review) {
            (Ok(record), Some(review)) => annotated(record, review).to_string(),
            _ => game.entry.to_string(),
        };
        Ok(bar.suspend(|| {
            source::report(&name, &game.entry);
            io::stdout().write_all(text.as_bytes())
        })?)
    })?;
    Ok(all_good)
}

/// With fewer games than threads, the spare threads join the searches, unless those must be reproducible.
fn engines(args: &Args, threads: usize, games: usize) -> anyhow::Result<Vec<Engine>> {
    let threads = if args.nodes.is_some() { 1 } else { threads / games };
    let tables = installed_tables();
    let settings = Settings { threads, table_size_log2: TABLE_SIZE_LOG2 };
    (0..games).map(|_| ready_engine(settings, Arc::clone(&tables))).collect()
}

/// The file is read once more to count its moves, which a pipe does not allow.
fn progress_bar(path: &Path) -> ProgressBar {
    let bar = terminal::progress_bar(0, "moves");
    let can_count = !bar.is_hidden() && path.is_file();
    let Some(file) = can_count.then(|| File::open(path).ok()).flatten() else { return ProgressBar::hidden() };
    let plies = |entry: Entry| entry.record.map_or(0, |record| record.main.plies.len() as u64);
    bar.set_length(Reader::new(file).map_while(Result::ok).map(plies).sum());
    bar
}
