//! What a search has found.

use std::fmt;
use std::time::Duration;

use damier_board::Move;

/// The worth of a position to the side to move. It prints in men, as `+0.35` does with `{:+}`.
///
/// An estimate is within 80 men. A win is 100 less a hundredth for each ply until the game ends, or 90 less a hundredth
/// for each ply until the endgame tables call it won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) damier_engine::Score);

impl Score {
    /// In men.
    pub fn men(self) -> f64 {
        self.0.men()
    }

    /// In hundredths of a man.
    pub fn hundredths(self) -> i32 {
        self.0.hundredths()
    }

    /// Whether a win is proven.
    pub fn is_win(self) -> bool {
        self.0.is_win()
    }

    /// Whether a loss is proven.
    pub fn is_loss(self) -> bool {
        self.0.is_loss()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A move and the best play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// For the side that plays the first move.
    pub score: Score,
    /// Legal in this order, and never empty.
    pub moves: Vec<Move>,
}

/// The result of a search, or of one of its iterations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The first line's score, or the finished game's if there is no move.
    pub score: Score,
    /// The line to play comes first. Empty only if there is no legal move.
    pub lines: Vec<Line>,
    /// The last iteration that was completed.
    pub depth: u32,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}

impl Report {
    /// The move to play, if there is a legal one.
    pub fn best(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    pub(crate) fn of(found: &damier_engine::Report) -> Self {
        let lines = found.lines.iter().map(|line| Line { score: Score(line.score), moves: line.moves.clone() });
        let damier_engine::Report { depth, nodes, elapsed, .. } = *found;
        Self { score: Score(found.score()), lines: lines.collect(), depth, nodes, time: elapsed }
    }
}
