//! Internal to the `damier` binary, with no stable interface: search, evaluation, endgame tables and opening book.
//!
//! The engine knows no protocol and prints nothing: an [`Engine`] searches a game within [`Limits`], obeys
//! [`Signals`] from other threads, and hands [`Report`]s to its caller.

pub mod bench;
pub mod book;
mod config;
pub mod endgame;
mod engine;
mod limits;
pub mod network;
mod report;
mod score;
mod search;
mod signals;
mod time;
mod transposition;
pub mod tuning;

pub use config::Config;
pub use engine::{Engine, EngineError};
pub use limits::{Clock, Limits, MAX_DEPTH};
pub use report::{Line, Report};
pub use score::Score;
pub use signals::Signals;
