//! `damier match`.

mod flags;
mod openings;
mod setup;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::FromArgMatches;
use damier_arena::config::Config;
use damier_arena::{EngineSpec, Event, MAX_GAMES, Scoreboard, Setup, report};
use damier_pdn::text::Encoding;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::paths::{self, PathArg, Paths};
use crate::terminal;

const INTERRUPTED: u8 = 130;
const RESUME_HINT: &str = "the match is unfinished: repeat the command with --resume to go on";

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    flags: flags::Match,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Join the shards of a match, or report again on a whole one
    Merge {
        /// The state file of each shard, or the PDN file that it lies beside
        #[arg(required = true, value_name = "FILE", value_parser = paths::input().with_suffixes(&[".state"]))]
        parts: Vec<PathArg>,
        /// Report on the games so far, although shards are missing or unfinished
        #[arg(long)]
        partial: bool,
        #[command(flatten)]
        reports: flags::Reports,
    },
    /// Write a seeded set of distinct, slightly unbalanced openings, one FEN a line
    Openings(openings::Args),
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.action {
        Some(Action::Merge { parts, partial, reports }) => {
            let states: Vec<_> = parts.iter().map(|part| damier_arena::state_of(part)).collect();
            let board = damier_arena::merge(&states, &reports.files(), *partial)?;
            writeln!(io::stdout(), "{}\n\n{}", report::title(&board), report::summary(&board))?;
            Ok(ExitCode::SUCCESS)
        }
        Some(Action::Openings(args)) => openings::run(args),
        None => play(args.flags.config.as_deref(), args.flags.encoding.get()),
    }
}

fn play(config_path: Option<&Path>, encoding: Encoding) -> anyhow::Result<ExitCode> {
    let config = config_path.map(|path| Config::load(path, encoding)).transpose()?.unwrap_or_default();
    let arguments = setup::arguments(config_path.unwrap_or(Path::new("")), &config)?;
    let flags = flags::Match::from_arg_matches(&arguments)?;
    let setup = setup::build(&flags, &config)?;
    with_unnamed_files(Paths::of(&arguments), &setup).check()?;
    let stop = terminal::interrupt_flag()?;
    let mut display =
        Display { setup: &setup, every: flags.report_every, bar: ProgressBar::hidden(), has_lost_log: false };
    let outcome = damier_arena::play(&setup, &stop, |event, board| display.show(event, board));
    if outcome.is_err() && display.bar.position() > 0 {
        display.warn(RESUME_HINT);
    }
    let has_lost_log = display.has_lost_log;
    drop(display);
    let board = outcome?;
    writeln!(io::stdout(), "\n{}", report::summary(&board))?;
    if board.is_finished() {
        return Ok(if has_lost_log { ExitCode::FAILURE } else { ExitCode::SUCCESS });
    }
    writeln!(io::stderr(), "{RESUME_HINT}")?;
    Ok(ExitCode::from(INTERRUPTED))
}

/// Adds the files that no flag names: the state beside the PDN file, and those of the engines.
fn with_unnamed_files(named: Paths, setup: &Setup) -> Paths {
    let state = setup.files.named_state().filter(|_| setup.files.state.is_none());
    let paths = state.iter().fold(named, |paths, state| paths.and("the state file", state, paths::updated()));
    let inputs = setup.engines.iter().flat_map(EngineSpec::files);
    inputs.fold(paths, |paths, file| paths.and("an engine's file", &file, paths::input()))
}

/// What is shown while the match runs. Output that cannot be written must not cost a game, so errors are ignored.
struct Display<'a> {
    setup: &'a Setup,
    every: Option<u64>,
    bar: ProgressBar,
    has_lost_log: bool,
}

impl Display<'_> {
    fn show(&mut self, event: Event, board: &Scoreboard) {
        match event {
            Event::Started { state } => {
                self.say(&report::title(board));
                match board.played() {
                    0 if self.setup.files.resume => self.warn(&format!("no games in {}: starting", state.display())),
                    0 => {}
                    played => self.say(&format!("Resumed after {played} games from {}", state.display())),
                }
                if let Some(count) = self.setup.openings.count().filter(|count| 2 * count < self.setup.games) {
                    self.warn(&format!("note: the openings come round again after {} games", 2 * count));
                }
                for note in report::notes_on_settings(board) {
                    self.warn(&format!("note: {note}"));
                }
                self.bar = if self.setup.games == MAX_GAMES {
                    counter()
                } else {
                    terminal::progress_bar(board.planned(), "games")
                };
                self.bar.set_position(board.played());
                self.bar.reset_eta();
            }
            Event::Finished(game) => {
                report::fault(game, board).inspect(|fault| self.warn(fault));
                if self.every.is_some_and(|every| board.played().is_multiple_of(every)) {
                    self.say(&format!("{} games: {}", board.played(), report::progress(board)));
                }
                self.bar.inc(1);
            }
            Event::LogFailed { path, cause } => {
                self.warn(&format!("error: cannot write the log {}: {cause}", path.display()));
                self.has_lost_log = true;
            }
        }
        self.bar.set_message(report::progress(board));
    }

    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stdout(), "{line}"));
    }

    fn warn(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}

/// For a match whose length is not known.
fn counter() -> ProgressBar {
    let style = ProgressStyle::with_template("{human_pos} games in {elapsed}: {msg}");
    ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_finish(ProgressFinish::AndClear)
}
