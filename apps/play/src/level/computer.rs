//! The opponent of the browser and the terminal.

use std::sync::Arc;
use std::time::Duration;

use damier_board::{Game, Move};
use damier_engine::book::{Book, Variety};
use damier_engine::endgame::Tablebases;
use damier_engine::{Config, Engine, EngineError, Limits, Signals};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::Level;

const HARD_TIME: Duration = Duration::from_secs(1);
const HINT_TIME: Duration = Duration::from_millis(300);

pub struct Computer {
    /// For easy and medium. It is emptied before each move, and has the built-in endgame tables only.
    small: Engine,
    full: Engine,
    book: Book,
}

impl Computer {
    pub fn new(tables: Arc<Tablebases>) -> Result<Self, EngineError> {
        Self::with_config(&Config { tables, ..Config::default() })
    }

    /// Its network serves every level, and its tables the full engine alone.
    pub fn with_config(config: &Config) -> Result<Self, EngineError> {
        let small = Config { tt_size_log2: 12, network: config.network.clone(), ..Config::default() }.engine()?;
        let full = Config { tt_size_log2: 20, ..config.clone() }.engine()?;
        Ok(Self { small, full, book: Book::built_in() })
    }

    /// The level's move, if there is one. Below hard it depends on the game and the seed alone, not on the machine,
    /// its load or earlier calls.
    pub fn reply(&mut self, game: &Game, level: Level, seed: u64) -> Option<Move> {
        if let [only] = game.position().legal_moves()[..] {
            return Some(only);
        }
        if level == Level::Hard {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(game.moves().len() as u64);
            let known = self.book.choose(game.position(), Variety::default(), &mut random);
            return known.map(|known| known.mv).or_else(|| self.best_move(game, HARD_TIME));
        }
        self.small.new_game();
        level.skill().search(&mut self.small, game, &Limits::default(), seed, &Signals::new(), &mut |_| {}).best_move()
    }

    pub fn hint(&mut self, game: &Game) -> Option<Move> {
        self.best_move(game, HINT_TIME)
    }

    /// The full engine, for analysis.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.full
    }

    fn best_move(&mut self, game: &Game, time: Duration) -> Option<Move> {
        self.full.search_silently(game, &Limits { playing: true, ..Limits::for_time(time) }).best_move()
    }
}
