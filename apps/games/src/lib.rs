//! Internal to the `damier` binary, with no stable interface: the game database.
//!
//! A [`Collection`] is one SQLite file with a row for each game. A search lets SQLite test the headings, and replays the
//! moves of the games that pass, in a `codec` that needs no move generator. Only opening positions have an index.
//!
//! ```
//! use damier_games::{Collection, Filter, ImportOptions, Order, Source};
//!
//! let mut collection = Collection::in_memory()?;
//! let text = "[White \"Groot,K. de\"] 1. 32-28 18-23 2. 33-29 2-0";
//! collection.import(vec![Source::text("club", text)], &ImportOptions::default())?;
//! let filter = Filter { player: Some("Kees de Groot".into()), pattern: Some("W28:B23".parse()?), ..Filter::default() };
//! let found = collection.find(&filter, Order::default())?;
//! assert_eq!((collection.heading(found[0])?.white.as_str(), found[0].ply), ("Groot,K. de", 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod career;
mod codec;
mod collection;
mod error;
mod explore;
mod facts;
mod filter;
mod heading;
mod import;
mod name;
mod openings;
mod players;
mod remove;
mod search;
mod shot;
mod stored;
mod words;

pub use board::{Material, Pattern};
pub use career::{Appearance, Career};
pub use collection::Collection;
pub use error::Error;
pub use explore::{Continuation, Exploration};
pub use filter::{Filter, Period, WantedResult};
pub use heading::Heading;
pub use import::{Event, ImportOptions, Source, Totals};
pub use players::{Ambiguity, Player};
pub use remove::Removed;
pub use search::{Found, Order, SortKey};

/// The collection's name in the data directory.
pub const DEFAULT_FILE_NAME: &str = "collection.db";
