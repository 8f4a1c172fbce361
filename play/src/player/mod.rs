//! The engine with its book, tables and parameters, as Hub and DXP both use it.

mod parameters;

use std::time::Duration;

use damier_board::{Game, Rules};
use damier_engine::book::{Book, Variety};
use damier_engine::{Clock, Engine, Limits, Line, Report, Score, Settings, Signals};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use parameters::ParameterError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Choose a move, with the book and at the skill that is set.
    Play,
    /// Find the truth about the position.
    Analyse,
}

pub struct Player {
    engine: Engine,
    book: Book,
    options: Options,
    /// The present value of each parameter, as it is declared.
    values: Vec<String>,
    random: ChaCha8Rng,
}

/// What the parameters say, where it is not kept by the engine itself.
#[derive(Default)]
struct Options {
    uses_book: bool,
    variety: Variety,
    ponders: bool,
    lines: usize,
    rules: Rules,
    overhead: Duration,
}

impl Player {
    /// A player with every parameter at its default.
    pub fn new() -> Result<Self, ParameterError> {
        let mut player = Self {
            engine: Engine::new(Settings { threads: 1, table_size_log2: *Settings::TABLE_SIZES.start() })?,
            book: Book::default(),
            options: Options::default(),
            values: Vec::new(),
            random: ChaCha8Rng::from_os_rng(),
        };
        player.set_defaults()?;
        Ok(player)
    }

    pub fn rules(&self) -> Rules {
        self.options.rules
    }

    pub fn ponders(&self) -> bool {
        self.options.ponders
    }

    pub fn new_game(&mut self) {
        self.engine.new_game();
    }

    /// Opens the endgame tables, if the parameters have changed which they are. Returns the faults that it met.
    pub fn open_tables(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// As [`Engine::search`]. The limits' number of lines and the clock's overhead come from the parameters.
    pub fn search(
        &mut self,
        game: &Game,
        limits: Limits,
        purpose: Purpose,
        signals: &Signals,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let playing = purpose == Purpose::Play;
        if playing && let Some(line) = self.book_line(game) {
            signals.wait_while_pondering();
            return Report { lines: vec![line], ..Report::default() };
        }
        let clock = limits.clock.map(|clock| Clock { overhead: self.options.overhead, ..clock });
        self.engine.search(game, &Limits { clock, lines: self.options.lines, playing, ..limits }, signals, progress)
    }

    fn book_line(&mut self, game: &Game) -> Option<Line> {
        let book = Some(&self.book).filter(|_| self.options.uses_book)?;
        let choice = book.choose(game.position(), self.options.variety, &mut self.random)?;
        Some(Line { score: Score::new(choice.score.into()), moves: book.line(game.position(), choice.mv) })
    }
}
