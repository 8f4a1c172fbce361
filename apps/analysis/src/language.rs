//! The languages in which annotations and reports are written.

use std::fmt;
use std::str::FromStr;

use damier_board::Side;
use serde::{Deserialize, Serialize};

/// A language, which prints as its code: `en`, `fr` or `nl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "fr")]
    French,
    #[serde(rename = "nl")]
    Dutch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected en, fr or nl")]
pub struct UnknownLanguage;

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::French, Self::Dutch];

    /// Picks this language's text. Each call holds all the translations, so none can be forgotten.
    pub fn choose<T>(self, english: T, french: T, dutch: T) -> T {
        match self {
            Self::English => english,
            Self::French => french,
            Self::Dutch => dutch,
        }
    }

    /// The name of a side, which also stands in for a player whose name is unknown.
    pub fn side(self, side: Side) -> &'static str {
        match side {
            Side::White => self.choose("White", "Blancs", "Wit"),
            Side::Black => self.choose("Black", "Noirs", "Zwart"),
        }
    }

    /// A number of games in words, such as `1 game`.
    pub fn games(self, count: usize) -> String {
        let [one, several] = self.choose(["game", "games"], ["partie", "parties"], ["partij", "partijen"]);
        format!("{count} {}", if count == 1 { one } else { several })
    }

    /// The colon after a label. French puts a no-break space before it.
    pub fn colon(self) -> &'static str {
        self.choose(":", "\u{a0}:", ":")
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.choose("en", "fr", "nl"))
    }
}

/// Reads a code, a locale such as `fr_BE.UTF-8`, or a language's name.
impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(text: &str) -> Result<Self, UnknownLanguage> {
        match text.trim().to_lowercase().split(['-', '_']).next().unwrap_or_default() {
            "en" | "english" => Ok(Self::English),
            "fr" | "french" | "français" | "francais" => Ok(Self::French),
            "nl" | "dutch" | "nederlands" => Ok(Self::Dutch),
            _ => Err(UnknownLanguage),
        }
    }
}
