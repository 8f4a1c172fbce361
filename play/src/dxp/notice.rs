//! What there is to tell the person who watches.

use std::fmt;

use damier_board::Side;

/// A peer's text in a notice has no control characters, so it can be printed as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Began {
        opponent: String,
        side: Side,
    },
    Ended {
        outcome: Outcome,
        cause: String,
        plies: usize,
    },
    TookBack {
        plies: usize,
    },
    Chat(String),
    /// A message that was malformed or out of place.
    Fault(String),
}

/// How a game went for the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Drawn,
    Lost,
    Unfinished,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Began { opponent, side } => write!(f, "playing {side} against {opponent}"),
            Self::Ended { outcome, cause, plies } => write!(f, "{outcome} after {plies} plies: {cause}"),
            Self::TookBack { plies } => write!(f, "took back {plies} plies"),
            Self::Chat(text) => write!(f, "chat: {text}"),
            Self::Fault(cause) => write!(f, "fault: {cause}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Won => "won",
            Self::Drawn => "drawn",
            Self::Lost => "lost",
            Self::Unfinished => "unfinished",
        })
    }
}

pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
