//! The Hub protocol: the [`Command`]s of a client and the [`Reply`]s of an engine.
//!
//! Both are read tolerantly with `parse`, and print as one line that every known peer takes, without its line ending.
//! That is version 2, and a [`Dialect`] translates to and from version 1.
//! Moves stay text here, since only a position can tell what they mean: see `Position::parse_move`.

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
