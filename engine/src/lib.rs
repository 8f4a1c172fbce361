//! Internal to the `damier` binary, with no stable interface: search, NNUE evaluation and opening book.
//!
//! The engine knows no protocol and prints nothing: an [`Engine`] searches a game within [`Limits`], obeys
//! [`Signals`] from other threads, and hands [`Report`]s to its caller. A [`Player`] adds what a game needs: the book,
//! a skill and a reserve on the clock.

pub mod bench;
pub mod book;
mod config;
mod engine;
mod limits;
pub mod network;
mod player;
mod report;
mod score;
mod search;
mod signals;
mod time;
mod tt;
pub mod tuning;

pub use config::{Config, WrongVariant};
pub use damier_endgame as endgame;
pub use engine::{Engine, EngineError};
pub use limits::{Clock, Limits, MAX_DEPTH};
pub use player::{PlayOptions, Player, Skill};
pub use report::{Line, OnReport, Report};
pub use score::Score;
pub use signals::Signals;
