//! What a search has found.

use std::time::Duration;

use damier_board::Move;

use crate::Score;

/// Receives a report after each iteration.
pub type OnReport<'a> = &'a mut dyn FnMut(&Report);

/// A move, the best play after it, and its score for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub score: Score,
    /// Legal in this order, and never empty.
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The last iteration that was completed.
    pub depth: u32,
    /// The mean ply of the positions evaluated.
    pub mean_depth: f64,
    pub nodes: u64,
    pub elapsed: Duration,
    /// Best first. Empty only if there is no legal move.
    pub lines: Vec<Line>,
    /// There is no legal move, and in this variant that wins.
    pub has_won: bool,
}

impl Report {
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The reply that is expected to the best move.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The best line's score, or that of the finished game if there is no move.
    pub fn score(&self) -> Score {
        let at_the_end = if self.has_won { Score::win_in(0) } else { -Score::win_in(0) };
        self.lines.first().map_or(at_the_end, |line| line.score)
    }

    pub fn nodes_per_second(&self) -> f64 {
        self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)
    }
}
