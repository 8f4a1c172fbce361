//! The damier engine as a library, for international (10x10) draughts and its [`Variant`]s.
//!
//! A [`Game`] knows the rules, and an [`Engine`] searches it.
//!
//! ```
//! use damier_api::{Engine, Game, Position, Search, Variant};
//!
//! let mut game = Game::new(Position::from_fen("W:W28,32,38:B13,18", Variant::Normal)?);
//! let report = Engine::new()?.search(&game, &Search::new().depth(8))?;
//! let best = report.best().expect("White can move");
//! println!("{} scores {}", game.position().pdn_move(best), report.score);
//! game.play(best)?;
//! assert_eq!(game.ending(), None);
//! assert_eq!(game.undo(), Some(best));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rules' types are those of [`board`]. [`pdn`] reads and writes games, [`perft`] counts moves, and [`selfplay`]
//! reads training data. With the feature `games`, the module of that name searches a game collection.
//!
//! Later releases keep all of this working. They may find other moves and scores, as the engine gets stronger.
#![deny(missing_docs)]

mod count;
mod engine;
mod error;
#[cfg(feature = "games")]
pub mod games;
mod options;
pub mod pdn;
mod report;
mod search;
pub mod selfplay;
mod stop;
mod svg;

pub use count::{perft, perft_until};
pub use damier_board as board;
pub use damier_board::{Ending, Game, Move, Outcome, Position, Side, Variant};
pub use engine::Engine;
pub use error::Error;
pub use options::Options;
pub use report::{Line, Report, Score};
pub use search::Search;
pub use stop::Stop;
pub use svg::svg;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
