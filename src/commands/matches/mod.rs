//! `damier match`.

mod flags;
mod setup;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use damier_arena::config::Config;
use damier_arena::{Event, MOST_GAMES, Scoreboard, Setup, report};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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
        #[arg(required = true, value_name = "FILE")]
        parts: Vec<PathBuf>,
        /// Report on the games so far, although shards are missing or unfinished
        #[arg(long)]
        partial: bool,
        #[command(flatten)]
        reports: flags::Reports,
    },
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(Action::Merge { parts, partial, reports }) = &args.action {
        let board = damier_arena::merge(parts, &reports.files(), *partial)?;
        writeln!(io::stdout(), "{}\n\n{}", report::title(&board), report::summary(&board))?;
        return Ok(ExitCode::SUCCESS);
    }
    match &args.flags.config {
        Some(path) => {
            let config = Config::load(path)?;
            play(&setup::with_config(path, &config)?, &config)
        }
        None => play(&args.flags, &Config::default()),
    }
}

fn play(flags: &flags::Match, config: &Config) -> anyhow::Result<ExitCode> {
    let setup = setup::build(flags, config)?;
    let stop = terminal::interrupt_flag()?;
    let mut display = Display { setup: &setup, every: flags.report_every, bar: ProgressBar::hidden() };
    let outcome = damier_arena::play(&setup, &stop, |event, board| display.show(event, board));
    if outcome.is_err() && display.bar.position() > 0 {
        display.warn(RESUME_HINT);
    }
    drop(display);
    let board = outcome?;
    writeln!(io::stdout(), "\n{}", report::summary(&board))?;
    if board.is_finished() {
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(io::stderr(), "{RESUME_HINT}")?;
    Ok(ExitCode::from(INTERRUPTED))
}

/// What is shown while the match runs. Output that cannot be written must not cost a game, so errors are ignored.
struct Display<'a> {
    setup: &'a Setup,
    every: Option<u64>,
    bar: ProgressBar,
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
                self.bar = if self.setup.games == MOST_GAMES {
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
