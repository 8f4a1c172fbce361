//! `damier analyze`.

pub(super) mod subject;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use damier_board::{Move, Position};
use damier_engine::endgame::{LeftOut, MAX_PIECES, Tablebases};
use damier_engine::{Config, Engine, Limits, MAX_DEPTH, Signals};

use crate::searching::NetworkFlag;
use crate::{flags, terminal};
use view::View;

const DEFAULT_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: subject::Args,
    /// Seconds to think; Ctrl-C gives the best so far [default: 3]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time: Option<Duration>,
    /// Stop at this depth
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Stop after this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How many of the best moves to show
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    lines: u32,
    /// Consider these moves alone, such as "32-28 33-29"
    #[arg(long, value_name = "MOVES")]
    only: Option<String>,
    /// Threads [default: all cores, or 1 with --depth or --nodes, so that the result is the same on every run]
    #[arg(long, value_parser = flags::thread_count())]
    threads: Option<usize>,
    /// Print the result as one line of JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    network: NetworkFlag,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let subject = args.subject.find()?;
    let is_counted = args.depth.is_some() || args.nodes.is_some();
    let limits = Limits {
        move_time: args.time.or((!is_counted).then_some(DEFAULT_TIME)),
        depth: args.depth,
        nodes: args.nodes,
        lines: args.lines as usize,
        only_moves: chosen_moves(subject.game.position(), args.only.as_deref().unwrap_or_default())?,
        ..Limits::default()
    };
    let threads = args.threads.unwrap_or_else(|| if is_counted { 1 } else { flags::all_cores() });
    let config = args.network.config(Some(subject.game.variant()))?;
    let mut engine = ready_engine(&Config { threads, tables: installed_tables(), ..config })?;
    let signals = Signals::new();
    let interrupt = signals.clone();
    terminal::on_interrupt(move || interrupt.stop())?;

    let tables = Arc::clone(engine.tables());
    let mut view = View::new(&subject, &tables);
    let mut out = anstream::stdout().lock();
    if args.json {
        let report = engine.search(&subject.game, &limits, &signals, &mut |_| {});
        writeln!(out, "{}", view.json(&report))?;
        return Ok(ExitCode::SUCCESS);
    }
    view.introduce(&mut out)?;
    let report = engine.search(&subject.game, &limits, &signals, &mut |report| {
        // Nobody reads on; the writes after the search report why.
        if view.show_progress(&mut out, report).is_err() {
            signals.stop();
        }
    });
    view.conclude(&mut out, &report)?;
    Ok(ExitCode::SUCCESS)
}

/// An engine whose memory has been written once, since the first write can take longer than a short search.
pub fn ready_engine(config: &Config) -> anyhow::Result<Engine> {
    let mut engine = config.engine()?;
    engine.warm_up();
    Ok(engine)
}

/// The built-in tables and the user's, with a warning for each file that cannot be used.
pub fn installed_tables() -> Arc<Tablebases> {
    let warn = |file: LeftOut| drop(writeln!(io::stderr(), "warning: {file}"));
    let (tables, left_out) = Tablebases::installed(MAX_PIECES);
    left_out.into_iter().for_each(warn);
    tables.on_left_out(warn);
    Arc::new(tables)
}

fn chosen_moves(position: &Position, list: &str) -> anyhow::Result<Vec<Move>> {
    let texts = list.split(|c: char| c.is_whitespace() || c == ',').filter(|text| !text.is_empty());
    texts.map(|text| position.parse_move(text).context("--only")).collect()
}
