//! A finished game, as a state file holds it.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use damier_board::{Game, Outcome, Position, Reason, Side, Variant};
use serde::{Deserialize, Serialize};

use crate::stored::WhiteResult;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// The game's index in the schedule, from 0.
    pub number: u64,
    /// The indices of White's engine and Black's.
    pub engines: [usize; 2],
    /// The UTC date, in PDN's format.
    pub date: String,
    pub fen: String,
    pub plies: Vec<Ply>,
    #[serde(with = "WhiteResult")]
    pub outcome: Outcome,
    pub ending: Termination,
    /// The cause, if the game was lost by a fault.
    pub fault: Option<String>,
}

impl GameRecord {
    /// The index of the losing engine, or none for a draw.
    pub fn loser(&self) -> Option<usize> {
        Some(self.engines[self.outcome.winner()?.opponent() as usize])
    }

    /// Each ply with the side that played it.
    pub(crate) fn plies_by_side(&self) -> impl Iterator<Item = (Side, &Ply)> {
        let first = if self.fen.starts_with('W') { Side::White } else { Side::Black };
        [first, first.opponent()].into_iter().cycle().zip(&self.plies)
    }

    /// A hash that is equal for two games with the same engines, opening, moves and result.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.engines, &self.fen, self.outcome).hash(&mut hasher);
        self.plies.iter().for_each(|ply| ply.notation.hash(&mut hasher));
        hasher.finish()
    }

    /// Replays the stored moves. None if one is illegal, which happens only in a file that was tampered with.
    pub(crate) fn replay(&self, variant: Variant) -> Option<Game> {
        let mut game = Game::new(Position::from_fen(&self.fen, variant).ok()?);
        game.play_all(self.plies.iter().map(|ply| &ply.notation)).ok()?;
        Some(game)
    }
}

/// A move, the time that it took, and what the engine said about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredPly", into = "StoredPly")]
pub struct Ply {
    /// The move in Hub notation.
    pub notation: String,
    pub time: Duration,
    pub info: SearchInfo,
}

impl Ply {
    /// The score for the side that played the move, if it came from a search.
    pub(crate) fn score(&self) -> Option<i32> {
        self.info.searched()?.score
    }
}

/// The last values that an engine reported during a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchInfo {
    /// The score for the side to move, in hundredths of a man.
    pub score: Option<i32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl SearchInfo {
    /// None if the engine did not search: a forced or book move comes with depth 0 and a score that means nothing.
    pub(crate) fn searched(self) -> Option<Self> {
        (self.depth != Some(0)).then_some(self)
    }
}

/// A ply as stored: move, microseconds, score, depth and nodes. It is a tuple, since field names would fill the file.
type StoredPly = (String, u64, Option<i32>, Option<u32>, Option<u64>);

impl From<StoredPly> for Ply {
    fn from((notation, micros, score, depth, nodes): StoredPly) -> Self {
        Self { notation, time: Duration::from_micros(micros), info: SearchInfo { score, depth, nodes } }
    }
}

impl From<Ply> for StoredPly {
    fn from(Ply { notation, time, info }: Ply) -> Self {
        (notation, time.as_micros() as u64, info.score, info.depth, info.nodes)
    }
}

/// Every way in which a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Termination {
    NoMoves,
    Crowning,
    Repetition,
    #[serde(rename = "25-moves")]
    Moves25,
    #[serde(rename = "16-moves")]
    Moves16,
    #[serde(rename = "5-moves")]
    Moves5,
    #[serde(rename = "7-moves")]
    Moves7,
    #[serde(rename = "2-moves")]
    Moves2,
    Resignation,
    Claim,
    WinByScore,
    DrawByScore,
    Tables,
    MoveLimit,
    TimeForfeit,
    Hang,
    Crash,
    Flood,
    IllegalMove,
    FalseClaim,
}

impl Termination {
    /// Whether the loser forfeited by a fault: it crashed, hung, lost on time or broke a rule.
    pub fn is_fault(self) -> bool {
        use Termination::{Crash, FalseClaim, Flood, Hang, IllegalMove, TimeForfeit};
        matches!(self, TimeForfeit | Hang | Crash | Flood | IllegalMove | FalseClaim)
    }

    pub(crate) fn by_rule(rule: Reason) -> Self {
        match rule {
            Reason::Crowning => Self::Crowning,
            Reason::Repetition => Self::Repetition,
            Reason::Moves25 => Self::Moves25,
            Reason::Moves16 => Self::Moves16,
            Reason::Moves5 => Self::Moves5,
            Reason::Moves7 => Self::Moves7,
            Reason::Moves2 => Self::Moves2,
            _ => Self::NoMoves,
        }
    }
}

/// Prints the name that a state file uses, such as `time-forfeit`.
impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
