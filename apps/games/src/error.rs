//! Why a collection cannot be opened, searched or changed.

use crate::Ambiguity;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error("there is no such file: `damier games import` makes it")]
    Missing,
    #[error("it is not a damier game collection")]
    Foreign,
    #[error("it has version {0}, from a later release")]
    TooNew(u32),
    #[error("game {0} is damaged")]
    Damaged(u64),
    #[error("there is no game {0}")]
    NoGame(u64),
    #[error("no player is named \"{0}\"")]
    NoPlayer(String),
    #[error("{0}")]
    Ambiguous(Ambiguity),
    #[error("no game came from {0}")]
    NoSource(String),
    #[error("{0}")]
    Unreadable(String),
    #[error("{name}: {cause}")]
    BadFilter { name: String, cause: String },
    #[error("a win or a loss is a player's: name one, or write 2-0 or 0-2")]
    ResultOfNobody,
    #[error("the search took longer than its limit")]
    TooSlow,
}

/// SQLite's error is not kept as a source, since its own chain would say the same twice more.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}
