//! The engine.

use std::fmt;
use std::sync::{Arc, OnceLock};

use damier_board::{Game, Outcome, Position, Rules, Variant};

use crate::{Error, Options, Report, Score, Search, Stop};

/// Searches games of any variant, and remembers what it has found until [`new_game`](Self::new_game).
///
/// With one thread, and a limit in nodes or depth, the same calls give the same answers on every machine.
pub struct Engine {
    inner: damier_engine::Engine,
    /// The variant of a network that the options named.
    only_variant: Option<Variant>,
    /// Large table files are checked only when they are first needed.
    unfit_table: Arc<OnceLock<Error>>,
    /// Those of the last search.
    rules: Rules,
    /// Decides the mistakes of a lower skill, for one game.
    seed: u64,
}

impl Engine {
    /// An engine with the default [`Options`]. It fails only if memory is short.
    pub fn new() -> Result<Self, Error> {
        Self::with_options(&Options::new())
    }

    /// An engine that is set up otherwise.
    pub fn with_options(options: &Options) -> Result<Self, Error> {
        let config = options.config()?;
        let unfit_table = Arc::new(OnceLock::new());
        let first = Arc::clone(&unfit_table);
        config.tables.on_left_out(move |file| drop(first.set(Error::new(file))));
        Ok(Self {
            inner: config.engine().map_err(Error::new)?,
            only_variant: config.network.map(|network| network.variant()),
            unfit_table,
            rules: Rules::default(),
            seed: random_seed(),
        })
    }

    /// Forgets what searches have found, so that the next one goes as it would in a new engine.
    pub fn new_game(&mut self) {
        self.inner.new_game();
        self.seed = random_seed();
    }

    /// Searches the game's current position. A game that a draw rule has ended is played on.
    pub fn search(&mut self, game: &Game, search: &Search) -> Result<Report, Error> {
        self.search_until(game, search, &Stop::new(), |_| {})
    }

    /// As [`search`](Self::search), but a stop ends it with the best move so far, and `progress` hears of each iteration.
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
        let (limits, skill) = (search.checked_limits()?, search.checked_skill()?);
        self.check_variant(game.variant())?;
        self.unfit_table.get().cloned().map_or(Ok(()), Err)?;
        if std::mem::replace(&mut self.rules, game.rules()) != game.rules() {
            self.inner.new_game();
        }
        let (seed, tell) = (search.seed.unwrap_or(self.seed), &mut |found: &_| progress(&Report::of(found)));
        Ok(Report::of(&skill.search(&mut self.inner, game, limits, seed, &stop.signals, tell)))
    }

    /// The network's opinion, with no search. It means little while a capture is due.
    ///
    /// ```
    /// let two_men_up = "W:W31-50:B1-18".parse()?;
    /// assert!(damier_api::Engine::new()?.evaluate(&two_men_up)?.men() > 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&mut self, position: &Position) -> Result<Score, Error> {
        self.check_variant(position.variant())?;
        Ok(Score(self.inner.evaluate(position)))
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
        game.ending().map(|ending| ending.outcome).or_else(|| self.inner.tables().adjudicate(game))
    }

    fn check_variant(&self, wanted: Variant) -> Result<(), Error> {
        match self.only_variant {
            Some(own) if own != wanted.plays_like() => {
                Err(Error::new(format_args!("the network is for {own} draughts, not {wanted}")))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// Any seed serves, so a host without randomness is no fault.
fn random_seed() -> u64 {
    rand::TryRngCore::try_next_u64(&mut rand::rngs::OsRng).unwrap_or_default()
}
