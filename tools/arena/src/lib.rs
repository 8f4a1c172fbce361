//! Internal to the `damier` binary, with no stable interface: matches between engines, and their statistics.
//!
//! A [`Setup`] says what to play. [`play`] starts the engines and hands games to workers, where each is played
//! under the [`Referee`]. A finished game goes to the state file first, then to the [`Scoreboard`], which the
//! [`report`]s read. [`merge`] builds the same scoreboard from the state files of shards.

mod clock;
pub mod config;
mod error;
mod game;
mod limits;
pub mod openings;
mod plan;
mod player;
mod record;
mod referee;
pub mod report;
mod runner;
mod scoreboard;
mod session;
mod shard;
mod spec;
pub mod stats;
mod store;
mod stored;

pub use error::MatchError;
pub use limits::{Limits, TimeControl};
pub use plan::MAX_GAMES;
pub use record::{GameRecord, Termination};
pub use referee::{Adjudicator, Conditions, DrawRule, Referee, ResignRule, Ruling, Scores};
pub use scoreboard::Scoreboard;
pub use session::{Event, Setup, play};
pub use shard::Shard;
pub use spec::{EngineSpec, SpecError, split_command};
pub use store::{Files, merge, state_of};
