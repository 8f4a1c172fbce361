//! The three named levels of play. `docs/levels.md` describes them.

#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use damier_board::{Game, Move};
use damier_engine::{Limits, Player, Signals, Skill};
use serde::Deserialize;

/// The transposition table of a player of the levels: 16 MiB is plenty for its short searches.
pub const TT_SIZE_LOG2: u32 = 20;
const HARD_TIME: Duration = Duration::from_secs(1);
const HINT_TIME: Duration = Duration::from_millis(300);

/// The levels of the browser and the terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Level {
    Easy,
    Medium,
    Hard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the level is easy, medium or hard")]
pub struct UnknownLevel;

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }

    pub const fn skill(self) -> Skill {
        match self {
            Self::Easy => Skill::EASY,
            Self::Medium => Skill::MEDIUM,
            Self::Hard => Skill::FULL,
        }
    }

    /// The level's move, if there is one. Below hard it depends on the game and the seed alone, not on the machine,
    /// its load or earlier calls.
    pub fn reply(self, player: &mut Player, game: &Game, seed: u64) -> Option<Move> {
        (player.options.skill, player.options.seed) = (self.skill(), Some(seed));
        let limits =
            Limits { move_time: (self == Self::Hard).then_some(HARD_TIME), playing: true, ..Limits::default() };
        player.play(game, &limits, &Signals::new(), &mut |_| {}).best_move()
    }
}

/// The move to suggest to a person, whatever the level.
pub fn hint(player: &mut Player, game: &Game) -> Option<Move> {
    player.engine().search_silently(game, &Limits { playing: true, ..Limits::for_time(HINT_TIME) }).best_move()
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(text.trim())).ok_or(UnknownLevel)
    }
}

impl TryFrom<String> for Level {
    type Error = UnknownLevel;

    fn try_from(text: String) -> Result<Self, UnknownLevel> {
        text.parse()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
