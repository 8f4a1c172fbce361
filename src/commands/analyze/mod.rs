//! `damier analyze`.

pub(super) mod subject;
mod view;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use damier_arena::TimeControl;
use damier_board::{Move, Position};
use damier_engine::{Clock, Config, Limits, MAX_DEPTH, Player, Signals};

use crate::searching::PlayerFiles;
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
    /// Think as in a game with this much left on the clock, such as 60+1 or 20/300
    #[arg(long, value_name = "[MOVES/]S[+INC]")]
    clock: Option<TimeControl>,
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
    files: PlayerFiles,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let subject = args.subject.find()?;
    let is_counted = args.depth.is_some() || args.nodes.is_some();
    let limits = Limits {
        move_time: args.time.or((!is_counted && args.clock.is_none()).then_some(DEFAULT_TIME)),
        clock: args.clock.map(clock_of),
        playing: args.clock.is_some(),
        depth: args.depth,
        nodes: args.nodes,
        multi_pv: args.lines as usize,
        search_moves: chosen_moves(subject.game.position(), args.only.as_deref().unwrap_or_default())?,
        soft_nodes: None,
    };
    let threads = args.threads.unwrap_or_else(|| if is_counted { 1 } else { flags::all_cores() });
    let mut player = Player::new(&Config { threads, ..args.files.config(subject.game.variant())? })?;
    player.options.use_book = player.config().book.is_some();
    player.engine().warm_up();
    let signals = Signals::new();
    let interrupt = signals.clone();
    terminal::on_interrupt(move || interrupt.stop())?;

    let config = player.config().clone();
    let mut view = View::new(&subject, &config);
    let mut out = anstream::stdout().lock();
    if args.json {
        let report = player.play(&subject.game, &limits, &signals, &mut |_| {});
        writeln!(out, "{}", view.json(&report))?;
        return Ok(ExitCode::SUCCESS);
    }
    view.introduce(&mut out)?;
    let report = player.play(&subject.game, &limits, &signals, &mut |report| {
        // Nobody reads on; the writes after the search report why.
        if view.show_progress(&mut out, report).is_err() {
            signals.stop();
        }
    });
    view.conclude(&mut out, &report)?;
    Ok(ExitCode::SUCCESS)
}

fn clock_of(control: TimeControl) -> Clock {
    Clock { remaining: control.time, increment: control.increment, moves_to_go: control.moves, ..Clock::default() }
}

fn chosen_moves(position: &Position, list: &str) -> anyhow::Result<Vec<Move>> {
    let texts = list.split(|c: char| c.is_whitespace() || c == ',').filter(|text| !text.is_empty());
    texts.map(|text| position.parse_move(text).context("--only")).collect()
}
