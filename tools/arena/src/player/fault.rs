//! The ways in which an engine can fail, and how its own text is quoted in the message.

use std::time::Duration;

use crate::limits::Seconds;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// Not the engine's: the match is being stopped.
    #[error("the match was stopped")]
    Stopped,
    #[error("{0}")]
    Crash(String),
    #[error("it gave no answer within {} s", Seconds(*.0))]
    Late(Duration),
    #[error("it flooded its output")]
    Flood,
    #[error("{0}")]
    Illegal(String),
    /// It cannot be started, or will not play on these terms.
    #[error("{0}")]
    Refusal(String),
}

/// An engine's words, short and harmless to a terminal.
pub fn printable(text: &str) -> String {
    const MAX_CHARACTERS: usize = 160;
    text.trim().chars().take(MAX_CHARACTERS).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

pub fn quotable(text: &str) -> String {
    format!("\"{}\"", printable(text))
}
