//! Carries out the client's commands, one after the other.

use std::io::Write;
use std::time::Duration;

use damier_board::Game;
use damier_engine::{Clock, Report, Signals};
use damier_protocol::hub::{Command, Frame, GoMode, HubError, Identity, Level, MOST_LINE_BYTES, Reply, first_word};

use super::inbox::{Inbox, Search};
use super::output::Output;
use super::translate;
use crate::player::{Player, Purpose};

/// How long a client may take to read the lines before the one that it waits for.
const PATIENCE: Duration = Duration::from_millis(200);
/// The seconds for a move whose only limit was unreadable, where the client would otherwise wait for ever.
const FALLBACK_MOVE_TIME: f64 = 0.1;

pub struct Dialogue<'a, W> {
    player: Player,
    inbox: &'a Inbox,
    output: &'a Output<W>,
    /// There is none after a `pos` that was refused.
    game: Option<Game>,
    level: Level,
    was_level_refused: bool,
    /// Until then, no tables are opened: the client may be about to choose others.
    is_initialised: bool,
}

impl<'a, W: Write> Dialogue<'a, W> {
    pub fn new(player: Player, inbox: &'a Inbox, output: &'a Output<W>) -> Self {
        Self {
            player,
            inbox,
            output,
            game: Some(Game::default()),
            level: Level::default(),
            was_level_refused: false,
            is_initialised: false,
        }
    }

    pub fn run(&mut self) {
        while !self.output.has_failed()
            && let Some(Frame { text, is_cut }) = self.inbox.next()
            && first_word(&text) != "quit"
        {
            if is_cut {
                self.refuse(first_word(&text), &format!("the line is longer than {MOST_LINE_BYTES} bytes"));
                continue;
            }
            match text.parse().map(|command| self.obey(command)) {
                Ok(Ok(())) | Err(HubError::Blank) => {}
                Ok(Err(cause)) => self.refuse(first_word(&text), &cause),
                Err(error) => self.refuse(first_word(&text), &error.to_string()),
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Hub => self.greet(),
            Command::Init => {
                self.open_tables();
                self.player.warm_up();
                self.output.send_apart(&Reply::Ready, PATIENCE);
            }
            Command::SetParam { name, value } => {
                self.player.set(&name, &value).map_err(|error| error.to_string())?;
                if self.is_initialised {
                    self.open_tables();
                }
            }
            Command::NewGame => self.player.new_game(),
            Command::Pos { start, moves } => self.game = Some(translate::game(start, &moves, self.player.rules())?),
            Command::Level(level) => self.level = self.level.and(level),
            Command::Go(mode) => self.go(mode)?,
            Command::Ping => self.output.send(&Reply::Pong),
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        Ok(())
    }

    /// Names the cause, and sees to it that the command's failure misleads nobody.
    fn refuse(&mut self, word: &str, cause: &str) {
        self.complain(cause);
        match word {
            "pos" => self.game = None,
            "level" => self.was_level_refused = true,
            "go" => {
                self.take_level();
                self.output.send_apart(&Reply::Done { best: None, ponder: None }, PATIENCE);
            }
            _ => {}
        }
    }

    fn complain(&self, cause: &str) {
        const MOST_CHARACTERS: usize = 500;
        self.output.send(&Reply::Error(format!("{cause:.MOST_CHARACTERS$}")));
    }

    fn greet(&self) {
        let [name, version, author] = ["damier", env!("CARGO_PKG_VERSION"), "The damier authors"].map(str::to_owned);
        self.output.send(&Reply::Id(Identity { name, version, author }));
        self.player.declarations().for_each(|param| self.output.send(&Reply::Param(param)));
        self.output.send_apart(&Reply::Wait, PATIENCE);
    }

    fn open_tables(&mut self) {
        self.is_initialised = true;
        self.player.open_tables().iter().for_each(|fault| self.complain(fault));
    }

    fn go(&mut self, mode: GoMode) -> Result<(), String> {
        self.open_tables();
        let (level, rules) = (self.take_level(), self.player.rules());
        let game = self.game.as_mut().ok_or("there is no position to search, since the last one was refused")?;
        if game.counters().rules() != rules {
            *game = translate::game(*game.start(), game.moves(), rules)?;
        }
        let purpose = if mode == GoMode::Analyze { Purpose::Analyse } else { Purpose::Play };
        let signals = if mode == GoMode::Ponder { Signals::pondering() } else { Signals::new() };
        let limits = translate::limits(&level);
        let search = Search::new(&signals, mode == GoMode::Ponder || !level.is_limited());
        let patience = limits.clock.map_or(PATIENCE, patience_on);

        let (output, mut told) = (self.output, Report::default());
        let mut tell = |report: &Report| {
            if (report.nodes, &report.lines) != (told.nodes, &told.lines) {
                translate::infos(report).for_each(|info| output.send(&info));
                told.clone_from(report);
            }
            if output.has_failed() {
                signals.stop();
            }
        };
        let report =
            self.inbox.during(search, output, || self.player.search(game, limits, purpose, &signals, &mut tell));
        tell(&report);
        output.send_apart(&translate::done(&report), patience);
        Ok(())
    }

    /// Limits last for one search.
    fn take_level(&mut self) -> Level {
        let level = std::mem::take(&mut self.level);
        let needs_fallback = std::mem::take(&mut self.was_level_refused) && !level.is_limited();
        Level { move_time: level.move_time.or(needs_fallback.then_some(FALLBACK_MOVE_TIME)), ..level }
    }
}

/// On a busy machine even the shortest wait gives the processor away, which a low clock cannot afford.
fn patience_on(clock: Clock) -> Duration {
    PATIENCE.min(clock.remaining.saturating_sub(Duration::from_secs(1)) / 50)
}
