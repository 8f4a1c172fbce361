//! Carries out the client's commands, one after the other.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use damier_board::Game;
use damier_engine::{Clock, Report, Signals};
use damier_protocol::hub::{Command, Dialect, GoMode, HubError, Identity, MAX_LINE_BYTES, Reply, SearchLimits};

use super::inbox::{Inbox, RunningSearch};
use super::output::Output;
use super::{HubEngine, translate};

/// How long `wait`, `ready` and `done` are held back for the client to read the lines before them.
const READ_TIMEOUT: Duration = Duration::from_millis(200);
/// The seconds for a move whose only limit was unreadable, where the client would otherwise wait for ever.
const FALLBACK_MOVE_TIME: f64 = 0.1;

pub struct Session<W> {
    pub engine: HubEngine,
    dialect: Dialect,
    inbox: Arc<Inbox>,
    output: Arc<Output<W>>,
    watch: Option<fn(&Signals)>,
    /// It is `None` after a `pos` that was refused.
    game: Option<Game>,
    level: SearchLimits,
    was_level_refused: bool,
    /// Set by the first `init` or `go`. No tables are opened before that, since the client may still choose others.
    is_initialised: bool,
}

impl<W: Write> Session<W> {
    /// For a host with one thread, which hands in the lines of Hub 2 itself. See [`Signals::watched_by`] for `watch`.
    pub fn new(engine: HubEngine, out: W, watch: fn(&Signals)) -> Self {
        let (inbox, output) = (Inbox::new(Dialect::Hub2), Output::new(out, Dialect::Hub2, || false));
        Self { watch: Some(watch), ..Self::with_inbox(engine, Dialect::Hub2, Arc::new(inbox), Arc::new(output)) }
    }

    pub(super) fn with_inbox(engine: HubEngine, dialect: Dialect, inbox: Arc<Inbox>, output: Arc<Output<W>>) -> Self {
        Self {
            engine,
            dialect,
            inbox,
            output,
            watch: None,
            game: Some(Game::default()),
            level: SearchLimits::default(),
            was_level_refused: false,
            is_initialised: false,
        }
    }

    /// Carries out a line. For `go` it returns after `done`, and `quit` is left to the caller.
    pub fn execute(&mut self, line: &str) {
        let word = self.dialect.command_word(line);
        if line.len() > MAX_LINE_BYTES {
            return self.refuse(word, &format!("the line is longer than {MAX_LINE_BYTES} bytes"));
        }
        match self.dialect.read_command(line, self.engine.variant).map(|command| self.dispatch(command)) {
            Ok(Ok(())) | Err(HubError::Blank) => {}
            Ok(Err(cause)) => self.refuse(word, &cause),
            Err(error) => self.refuse(word, &error.to_string()),
        }
    }

    fn dispatch(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Hub => self.greet(),
            Command::Init => {
                self.prepare();
                self.engine.player.engine().warm_up();
                self.output.send_when_read(&Reply::Ready, READ_TIMEOUT);
            }
            Command::SetParam { name, value } => {
                self.engine.set(&name, &value).map_err(|error| error.to_string())?;
                if self.is_initialised {
                    self.prepare();
                }
            }
            Command::NewGame => self.engine.player.new_game(),
            Command::Pos { start, moves } => {
                self.game = Some(translate::game(start, &moves, self.engine.rules)?);
                if self.dialect == Dialect::Hub1 {
                    self.level = SearchLimits::default();
                }
            }
            Command::Move(mv) => {
                current(&mut self.game, &self.engine)?.play_all([mv]).map_err(|error| error.cause.to_string())?;
            }
            Command::Level(level) => self.level = self.level.and(level),
            Command::Go(mode) => self.go(mode)?,
            Command::Ping => self.output.send(&Reply::Pong),
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        Ok(())
    }

    /// Sends the cause as an `error`. A refused `pos` drops the position, and a refused `go` still gets its `done`.
    fn refuse(&mut self, word: &str, cause: &str) {
        self.send_error(cause);
        match word {
            "pos" => self.game = None,
            "level" => self.was_level_refused = true,
            "go" => {
                self.take_level();
                self.output.send_when_read(&Reply::Done { best: None, ponder: None }, READ_TIMEOUT);
            }
            _ => {}
        }
    }

    fn send_error(&self, cause: &str) {
        const MAX_CHARACTERS: usize = 500;
        self.output.send(&Reply::Error(format!("{cause:.MAX_CHARACTERS$}")));
    }

    fn greet(&self) {
        let [name, version, author] = ["damier", env!("CARGO_PKG_VERSION"), "The damier authors"].map(str::to_owned);
        self.output.send(&Reply::Id(Identity { name, version, author }));
        self.engine.declarations().for_each(|param| self.output.send(&Reply::Param(param)));
        self.output.send_when_read(&Reply::Wait, READ_TIMEOUT);
    }

    fn prepare(&mut self) {
        self.is_initialised = true;
        self.engine.prepare().iter().for_each(|fault| self.send_error(fault));
    }

    fn go(&mut self, mode: GoMode) -> Result<(), String> {
        self.prepare();
        let level = self.take_level();
        let game = current(&mut self.game, &self.engine)?;
        let signals = if mode == GoMode::Ponder { Signals::pondering() } else { Signals::new() };
        let signals = self.watch.into_iter().fold(signals, Signals::watched_by);
        let limits = translate::limits(&level);
        let search = RunningSearch::new(&signals, mode == GoMode::Ponder || !level.is_limited());
        let timeout = limits.clock.map_or(READ_TIMEOUT, read_timeout_on);

        let (output, mut last_sent) = (&*self.output, Report::default());
        let mut send_info = |report: &Report| {
            if (report.nodes, &report.lines) != (last_sent.nodes, &last_sent.lines) {
                translate::infos(report).for_each(|info| output.send(&info));
                last_sent.clone_from(report);
            }
            if output.has_failed() {
                signals.stop();
            }
        };
        let report =
            self.inbox.run_search(search, output, || self.engine.go(mode, game, limits, &signals, &mut send_info));
        send_info(&report);
        output.send_when_read(&translate::done(&report), timeout);
        Ok(())
    }

    /// Limits last for one search, or in Hub 1 until the next position.
    fn take_level(&mut self) -> SearchLimits {
        let level = if self.dialect == Dialect::Hub1 { self.level } else { std::mem::take(&mut self.level) };
        let needs_fallback = std::mem::take(&mut self.was_level_refused) && !level.is_limited();
        SearchLimits { move_time: level.move_time.or(needs_fallback.then_some(FALLBACK_MOVE_TIME)), ..level }
    }
}

/// The game, under the variant and the rules as they are now.
fn current<'a>(game: &'a mut Option<Game>, engine: &HubEngine) -> Result<&'a mut Game, String> {
    let game = game.as_mut().ok_or("there is no position to search, since the last one was refused")?;
    if (game.variant(), game.rules()) != (engine.variant, engine.rules) {
        *game = translate::replayed(game, engine.variant, engine.rules)?;
    }
    Ok(game)
}

/// On a busy machine even the shortest wait gives the processor away, which a low clock cannot afford.
fn read_timeout_on(clock: Clock) -> Duration {
    READ_TIMEOUT.min(clock.remaining.saturating_sub(Duration::from_secs(1)) / 50)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_with_one_thread_can_end_an_endless_search() {
        let mut out = Vec::new();
        let mut session = Session::new(HubEngine::new().unwrap(), &mut out, Signals::stop);
        for line in ["go analyze", "go ponder", "ping"] {
            session.execute(line);
        }
        drop(session);
        let said = String::from_utf8(out).unwrap();
        assert!(said.matches("done move=").count() == 2 && said.ends_with("pong\n"), "{said}");
    }
}
