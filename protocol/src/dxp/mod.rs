//! The `DamExchange` protocol: messages of fixed-width fields, each ended by a NUL, over one TCP connection.

mod link;
mod message;
mod read;
mod write;

pub use link::{Receiver, send};
pub use message::{BackAnswer, EndReason, GameAnswer, GameRequest, Message, MoveMessage, TimeControl};
pub use read::DxpError;

/// The port that programs use unless told otherwise.
pub const DEFAULT_PORT: u16 = 27531;

/// The longest message that may be sent, without its NUL.
const MAX_CHARACTERS: usize = 127;
const NAME_WIDTH: usize = 32;
