//! The engine as a player. Hub, DXP, the levels, the library and the command line all get their moves here.

mod see;
mod skill;

use std::sync::Arc;
use std::time::Duration;

use damier_board::Game;
use rand::rngs::OsRng;
use rand::{Rng, SeedableRng, TryRngCore};
use rand_chacha::ChaCha8Rng;

pub use self::skill::Skill;
use crate::book::{Book, Variety};
use crate::endgame::Tablebases;
use crate::network::Network;
use crate::{Clock, Config, Engine, EngineError, Limits, Line, OnReport, Report, Score, Signals};

/// Time that stays on the clock, since a busy machine can hold up any move for tens of milliseconds.
const RESERVE: Duration = Duration::from_millis(250);

/// The settings that may change from one move to the next at no cost.
#[derive(Clone, Copy, Debug)]
pub struct PlayOptions {
    pub skill: Skill,
    /// Fixes the choice among book moves and the mistakes of a lower skill. Without it, each game gets a random seed.
    pub seed: Option<u64>,
    pub use_book: bool,
    pub book_variety: Variety,
    /// The time that each move loses between the engine and the clock.
    pub move_overhead: Duration,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self {
            skill: Skill::FULL,
            seed: None,
            use_book: true,
            book_variety: Variety::default(),
            move_overhead: Duration::from_millis(5),
        }
    }
}

/// The search, with a book, a skill and a reserve on the clock. A setter that fails changes nothing.
///
/// A network or book for a different variant is not used. [`Config::variant_mismatches`] names those.
pub struct Player {
    pub options: PlayOptions,
    engine: Engine,
    /// Plays the skills below 20. It is made when it is first needed.
    weak_engine: Option<Engine>,
    random: ChaCha8Rng,
    /// Takes the place of [`PlayOptions::seed`] for a lower skill's mistakes, for one game.
    game_seed: u64,
}

impl Player {
    pub fn new(config: &Config) -> Result<Self, EngineError> {
        // Any seed will do, so 0 is used if the system has no random source.
        let mut random = ChaCha8Rng::seed_from_u64(OsRng.try_next_u64().unwrap_or_default());
        let (engine, game_seed) = (config.engine()?, random.random());
        Ok(Self { options: PlayOptions::default(), engine, weak_engine: None, random, game_seed })
    }

    pub fn config(&self) -> &Config {
        &self.engine.config
    }

    /// The full-strength search, with its threads and transposition table.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    pub fn set_network(&mut self, network: Option<Arc<Network>>) {
        self.engine.set_network(network);
        self.weak_engine = None;
    }

    pub fn set_book(&mut self, book: Option<Book>) {
        self.engine.config.book = book;
    }

    pub fn set_tables(&mut self, tables: Arc<Tablebases>) {
        self.engine.set_tables(tables);
        self.weak_engine = None;
    }

    /// Forgets what searches have learned, and picks a new seed for a lower skill's mistakes.
    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.game_seed = self.random.random();
    }

    /// As [`Engine::search`], with the book and at the skill that is set. The first line has the move to play.
    pub fn play(&mut self, game: &Game, limits: &Limits, signals: &Signals, progress: OnReport) -> Report {
        if let Some(handicap) = self.options.skill.handicap() {
            let (limits, seed) = (self.limits_after_reserve(limits), self.options.seed.unwrap_or(self.game_seed));
            return handicap.search(self.cleared_weak_engine(), game, &limits, seed, signals, progress);
        }
        if let Some(line) = self.book_line(game, limits) {
            signals.wait_while_pondering();
            return Report { lines: vec![line], ..Report::default() };
        }
        self.analyze(game, limits, signals, progress)
    }

    /// As [`Engine::search`], at full strength and without the book.
    pub fn analyze(&mut self, game: &Game, limits: &Limits, signals: &Signals, progress: OnReport) -> Report {
        self.engine.search(game, &self.limits_after_reserve(limits), signals, progress)
    }

    fn book_line(&mut self, game: &Game, limits: &Limits) -> Option<Line> {
        let book = (self.options.use_book && limits.search_moves.is_empty()).then(|| self.engine.config.book())?;
        if let Some(seed) = self.options.seed {
            self.random = ChaCha8Rng::seed_from_u64(seed);
            self.random.set_stream(game.moves().len() as u64);
        }
        let choice = book.choose(game.position(), self.options.book_variety, &mut self.random)?;
        Some(Line { score: Score::new(choice.score.into()), moves: book.line(game.position(), choice.mv) })
    }

    /// A lower skill's move must depend only on the game and the seed. So its engine has one thread, no endgame
    /// tables but the built-in ones, and no memory of earlier searches.
    fn cleared_weak_engine(&mut self) -> &mut Engine {
        /// 256 KiB, which is quick to clear before every move.
        const TT_SIZE_LOG2: u32 = 14;
        let engine = self.weak_engine.get_or_insert_with(|| {
            let max_pieces = |variant| self.engine.config.tables.max_pieces_in(variant);
            let tables = Tablebases::built_in_where(|it| it.pieces() <= max_pieces(it.family().variant()));
            let config =
                Config { threads: 1, tt_size_log2: TT_SIZE_LOG2, tables: tables.into(), ..self.engine.config.clone() };
            config.engine().expect("the system has 256 KiB to spare")
        });
        engine.new_game();
        engine
    }

    fn limits_after_reserve(&self, limits: &Limits) -> Limits {
        Limits {
            clock: limits.clock.map(|clock| subtract_reserve(clock, self.options.move_overhead)),
            ..limits.clone()
        }
    }
}

/// The clock as the search is to see it. Once only the reserve is left, moves get very little time, so that increments
/// can rebuild it.
fn subtract_reserve(clock: Clock, overhead: Duration) -> Clock {
    // A move still gets a few milliseconds, or a game that starts below the reserve would be played without searching.
    let minimum = overhead + (clock.remaining / 50).min(RESERVE / 50);
    let remaining = clock.remaining.saturating_sub(RESERVE).max(minimum).min(clock.remaining);
    Clock { remaining, overhead, ..clock }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reserve_is_kept_but_a_low_clock_still_buys_a_moment() {
        let millis = Duration::from_millis;
        let seen = |left| subtract_reserve(Clock { remaining: millis(left), ..Clock::default() }, millis(5)).remaining;
        assert_eq!([1000, 250, 100, 3, 0].map(seen), [750, 10, 7, 3, 0].map(millis));
    }
}
