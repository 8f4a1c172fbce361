//! The Hub protocol: the [`Command`]s of a client and the [`Reply`]s of an engine.
//!
//! `parse` reads both leniently, and `Display` writes one line of version 2, without its line ending, that every known
//! peer accepts. [`Dialect`] translates to and from version 1. Moves stay text here, since only a position can resolve
//! them: see `Position::parse_move`.

mod command;
mod dialect;
mod limits;
mod line;
mod pos;
mod reader;
mod reply;

pub use command::{Command, GoMode};
pub use dialect::Dialect;
pub use limits::SearchLimits;
pub use line::{HubError, excerpt, first_word};
pub use reader::{Frame, FrameReader, MAX_LINE_BYTES};
pub use reply::{Identity, Info, Param, ParamKind, Reply};
