//! The ways in which an engine can fail, and how its own text is quoted in the message.

use std::time::Duration;

use crate::limits::Seconds;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The match is being stopped, which is not the engine's fault.
    #[error("the match was stopped")]
    Stopped,
    #[error("{0}")]
    Crash(String),
    #[error("it gave no answer within {} s", Seconds(*.0))]
    Timeout(Duration),
    #[error("it flooded its output")]
    Flood,
    #[error("{0}")]
    Illegal(String),
    /// The engine cannot be started, or refuses the settings or the game.
    #[error("{0}")]
    Refused(String),
}

/// Shortens text from an engine and replaces its control characters, so that it is safe to print.
pub fn printable(text: &str) -> String {
    const MAX_CHARACTERS: usize = 160;
    text.trim().chars().take(MAX_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text))
}
