//! A finished game, as a state file holds it.

use std::fmt;
use std::time::Duration;

use damier_board::{Game, Side, Verdict};
use serde::{Deserialize, Serialize};

use crate::stats::Outcome;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// Its place in the schedule, from 0.
    pub number: u64,
    /// White's engine and Black's.
    pub engines: [usize; 2],
    /// As PDN writes it, in UTC.
    pub date: String,
    pub fen: String,
    pub plies: Vec<Ply>,
    /// For White.
    pub outcome: Outcome,
    pub ending: Ending,
    /// What the loser did wrong, if it did.
    pub fault: Option<String>,
}

impl GameRecord {
    pub fn outcome_of(&self, side: Side) -> Outcome {
        if side == Side::White { self.outcome } else { self.outcome.reversed() }
    }

    /// The losing engine.
    pub fn loser(&self) -> Option<usize> {
        let side = Side::BOTH.into_iter().find(|&side| self.outcome_of(side) == Outcome::Loss)?;
        Some(self.engines[side as usize])
    }

    /// Each ply with the side that played it.
    pub(crate) fn plies_by_side(&self) -> impl Iterator<Item = (Side, &Ply)> {
        let first = if self.fen.starts_with('W') { Side::White } else { Side::Black };
        [first, first.opponent()].into_iter().cycle().zip(&self.plies)
    }

    /// None if the moves are not a game, which only a forged file can bring about.
    pub(crate) fn replay(&self) -> Option<Game> {
        let mut game = Game::new(self.fen.parse().ok()?);
        for ply in &self.plies {
            game.play(game.position().parse_move(&ply.notation).ok()?).ok()?;
        }
        Some(game)
    }
}

/// A move, the time that it took, and what the engine said about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredPly", into = "StoredPly")]
pub struct Ply {
    /// In Hub notation.
    pub notation: String,
    pub time: Duration,
    pub insight: Insight,
}

/// The last that an engine reported of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Insight {
    /// For the side that moves, in hundredths of a man.
    pub score: Option<i32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl Insight {
    /// None if the engine did not search: a forced or book move comes with depth 0 and a score that means nothing.
    pub(crate) fn searched(self) -> Option<Self> {
        (self.depth != Some(0)).then_some(self)
    }
}

/// Move, microseconds, score, depth and nodes: field names would be most of a state file.
type StoredPly = (String, u64, Option<i32>, Option<u32>, Option<u64>);

impl From<StoredPly> for Ply {
    fn from((notation, micros, score, depth, nodes): StoredPly) -> Self {
        Self { notation, time: Duration::from_micros(micros), insight: Insight { score, depth, nodes } }
    }
}

impl From<Ply> for StoredPly {
    fn from(Ply { notation, time, insight }: Ply) -> Self {
        (notation, time.as_micros() as u64, insight.score, insight.depth, insight.nodes)
    }
}

/// Every way in which a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    NoMoves,
    Repetition,
    #[serde(rename = "25-moves")]
    Moves25,
    #[serde(rename = "16-moves")]
    Moves16,
    #[serde(rename = "5-moves")]
    Moves5,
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

impl Ending {
    /// Whether the loser broke down or broke a rule.
    pub fn is_fault(self) -> bool {
        matches!(
            self,
            Self::TimeForfeit | Self::Hang | Self::Crash | Self::Flood | Self::IllegalMove | Self::FalseClaim
        )
    }

    pub(crate) fn by_rules(verdict: Verdict) -> Option<Self> {
        Some(match verdict {
            Verdict::Ongoing => return None,
            Verdict::Win(_) => Self::NoMoves,
            Verdict::DrawRepetition => Self::Repetition,
            Verdict::Draw25Moves => Self::Moves25,
            Verdict::Draw16Moves => Self::Moves16,
            Verdict::Draw5Moves => Self::Moves5,
        })
    }
}

/// The name that it is stored under, such as `time-forfeit`.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
