//! The engine.

use std::fmt;
use std::sync::{Arc, OnceLock};

use damier_board::{Game, Outcome, Position, Variant};
use damier_engine::Player;

use crate::{Error, Options, Report, Score, Search, Stop};

/// Searches games of any variant, and remembers what it has found until [`new_game`](Self::new_game).
///
/// With one thread, and a limit in nodes or depth, the same calls give the same answers on every machine.
pub struct Engine {
    player: Player,
    /// The first damaged table file. Large files are checked only when a search first needs them.
    damaged_table: Arc<OnceLock<Error>>,
}

impl Engine {
    /// An engine with the default [`Options`]. It fails only if memory is short.
    pub fn new() -> Result<Self, Error> {
        Self::with_options(&Options::new())
    }

    /// An engine with other options.
    pub fn with_options(options: &Options) -> Result<Self, Error> {
        let damaged_table = Arc::new(OnceLock::new());
        let first = Arc::clone(&damaged_table);
        let config = options.config(move |file| drop(first.set(Error::new(file))))?;
        let mut player = Player::new(&config).map_err(Error::new)?;
        player.options.use_book = player.config().book.is_some();
        Ok(Self { player, damaged_table })
    }

    /// Forgets what searches have found, so that the next one goes as it would in a new engine.
    pub fn new_game(&mut self) {
        self.player.new_game();
    }

    /// Searches the game's current position. A game that a draw rule has ended is played on.
    pub fn search(&mut self, game: &Game, search: &Search) -> Result<Report, Error> {
        self.search_until(game, search, &Stop::new(), |_| {})
    }

    /// As [`search`](Self::search), but a stop ends it with the best move so far, and `progress` is called after each
    /// iteration.
    ///
    /// ```
    /// use damier_api::{Engine, Game, Search, Stop};
    ///
    /// let (search, mut depths) = (Search::new().depth(3), Vec::new());
    /// Engine::new()?.search_until(&Game::default(), &search, &Stop::new(), |report| depths.push(report.depth))?;
    /// assert_eq!(depths, [1, 2, 3]);
    /// # Ok::<(), damier_api::Error>(())
    /// ```
    pub fn search_until(
        &mut self,
        game: &Game,
        search: &Search,
        stop: &Stop,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, Error> {
        let limits = search.checked_limits()?;
        (self.player.options.skill, self.player.options.seed) = (search.checked_skill()?, search.seed);
        self.check_variant(game.variant())?;
        self.damaged_table.get().cloned().map_or(Ok(()), Err)?;
        Ok(Report::of(&self.player.play(game, limits, &stop.signals, &mut |found| progress(&Report::of(found)))))
    }

    /// The static evaluation: the network's score with no search. It means little while a capture is due.
    ///
    /// ```
    /// let two_men_up = "W:W31-50:B1-18".parse()?;
    /// assert!(damier_api::Engine::new()?.evaluate(&two_men_up)?.men() > 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&mut self, position: &Position) -> Result<Score, Error> {
        self.check_variant(position.variant())?;
        Ok(Score(self.player.engine().evaluate(position)))
    }

    /// How the game ends with perfect play, under the draw counts as they stand. `None` if no endgame table knows.
    ///
    /// ```
    /// use damier_api::{Engine, Game, Outcome};
    ///
    /// assert_eq!(Engine::new()?.probe(&Game::new("W:WK46:BK4".parse()?)), Some(Outcome::Draw));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probe(&self, game: &Game) -> Option<Outcome> {
        game.ending().map(|ending| ending.outcome).or_else(|| self.player.config().tables.adjudicate(game))
    }

    fn check_variant(&self, variant: Variant) -> Result<(), Error> {
        self.player.config().check_variant(variant).map_err(Error::new)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
