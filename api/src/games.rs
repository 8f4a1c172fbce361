//! Reads and searches a collection that `damier games import` has made.
//!
//! ```no_run
//! use damier_api::games::{Collection, Filter};
//!
//! let collection = Collection::open("collection.db")?;
//! let filter = Filter::new().with("player", "Kees de Groot").with("since", 2000);
//! for heading in collection.find(&filter, "-date")?.take(10) {
//!     let heading = heading?;
//!     println!("{} - {}: {} moves", heading.white, heading.black, collection.game(heading.id)?.game.moves().len() / 2);
//! }
//! for reply in collection.explore(&filter)?.moves {
//!     println!("{} in {} games", reply.mv, reply.games);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt::{self, Display};
use std::path::Path;

use damier_board::{Move, Position, Variant};
use damier_games as inner;

use crate::Error;
use crate::pdn::Record;

/// A collection, opened to be read. Others may add to it meanwhile.
pub struct Collection(inner::Collection);

/// The conditions that a game must all meet. A search refuses one that it cannot read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter(Vec<(String, String)>);

/// A game's line in a list. A text is empty if the game does not have it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// For [`Collection::game`] and [`Collection::pdn`].
    pub id: u64,
    /// The player of White.
    pub white: String,
    /// The player of Black.
    pub black: String,
    /// The event's name.
    pub event: String,
    /// Where the game was played.
    pub site: String,
    /// The round, as it was written.
    pub round: String,
    /// As in PDN, such as `2003.05.??`.
    pub date: String,
    /// `2-0`, `1-1`, `0-2`, `0-0` or `*`.
    pub result: String,
    /// White's rating.
    pub white_rating: Option<u32>,
    /// Black's rating.
    pub black_rating: Option<u32>,
    /// The rules that it was played by.
    pub variant: Variant,
    /// Its length.
    pub plies: u32,
    /// The plies before the position, pattern, material or shot that was looked for.
    pub ply: u32,
}

/// What was played from a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exploration {
    /// The position that was explored.
    pub position: Position,
    /// The games that reach it, with those that end in it.
    pub games: u64,
    /// The most played first.
    pub moves: Vec<Continuation>,
}

/// One move, and how it fared for the side that played it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Continuation {
    /// The move.
    pub mv: Move,
    /// The games in which it was played. One with no result is no win, draw or loss.
    pub games: u64,
    /// The games that were won.
    pub wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that were lost.
    pub losses: u64,
    /// The share of the points, from 0 to 1.
    pub score: Option<f64>,
    /// The mean rating of those who played it.
    pub rating: Option<u32>,
    /// The last year in which it was played.
    pub last_year: Option<u32>,
    /// A few of the latest games.
    pub examples: Vec<Heading>,
}

impl Filter {
    /// A filter that lets every game pass.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a condition. The names and values are those of the flags of `damier games find`, with `_` for `-`. A flag
    /// with no value takes `true`. Instead of `moves`, use [`at`](Self::at).
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.push((name.to_owned(), value.to_string()));
        self
    }

    /// Asks for the games of a position's variant that reach it.
    pub fn at(self, position: &Position) -> Self {
        self.with("variant", position.variant()).with("fen", position)
    }

    fn read(&self) -> Result<inner::Filter, Error> {
        inner::Filter::from_pairs(self.0.iter().map(|(name, value)| (name.as_str(), value.as_str())))
            .map_err(Error::new)
    }
}

impl Collection {
    /// Opens a collection's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let refusal = |cause| Error::new(format_args!("{}: {cause}", path.as_ref().display()));
        inner::Collection::open(path.as_ref()).map(Self).map_err(refusal)
    }

    /// The games that pass a filter. `order` is one of `--sort`, such as `id` or `-date`. Each heading is read when it
    /// is reached, so `len` counts the games cheaply.
    pub fn find(
        &self,
        filter: &Filter,
        order: &str,
    ) -> Result<impl ExactSizeIterator<Item = Result<Heading, Error>> + use<'_>, Error> {
        let found = self.0.find(&filter.read()?, order.parse().map_err(Error::new)?).map_err(Error::new)?;
        Ok(found.into_iter().map(|found| self.0.heading(found).map(Heading::of).map_err(Error::new)))
    }

    /// Explores the filter's position, or else the initial one, in the games that pass the filter.
    pub fn explore(&self, filter: &Filter) -> Result<Exploration, Error> {
        let inner::Exploration { position, games, moves, .. } = self.0.explore(&filter.read()?).map_err(Error::new)?;
        Ok(Exploration { position, games, moves: moves.into_iter().map(Continuation::of).collect() })
    }

    /// A text for the user on the filter's names that fit several players, if there are any. A search takes the games
    /// of them all.
    pub fn ambiguity_notice(&self, filter: &Filter) -> Result<Option<String>, Error> {
        let ambiguities = self.0.ambiguities(&filter.read()?).map_err(Error::new)?;
        Ok(ambiguities.iter().map(ToString::to_string).reduce(|all, next| all + "\n" + &next))
    }

    /// A game's main line and tags.
    pub fn game(&self, id: u64) -> Result<Record, Error> {
        Record::numbered(id, self.0.game(id).map_err(Error::new)?)
    }

    /// A game as PDN, with its comments and variations.
    pub fn pdn(&self, id: u64) -> Result<String, Error> {
        Ok(self.0.game(id).map_err(Error::new)?.to_string())
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collection").finish_non_exhaustive()
    }
}

impl Heading {
    fn of(heading: inner::Heading) -> Self {
        let (date, result) = (heading.date.to_string(), heading.result.to_string());
        let inner::Heading {
            id,
            white,
            black,
            event,
            site,
            round,
            white_rating,
            black_rating,
            variant,
            plies,
            ply,
            ..
        } = heading;
        Self { id, white, black, event, site, round, date, result, white_rating, black_rating, variant, plies, ply }
    }
}

impl Continuation {
    fn of(
        inner::Continuation { mv, games, wins, draws, losses, score, rating, last_year, examples, .. }: inner::Continuation,
    ) -> Self {
        let examples = examples.into_iter().map(Heading::of).collect();
        Self { mv, games, wins, draws, losses, score, rating, last_year, examples }
    }
}
