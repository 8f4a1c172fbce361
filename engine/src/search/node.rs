//! A position in the tree, and the window it is searched with.

use std::ops::Neg;

use damier_board::{DrawCounters, Game, Key, Move, Position};

use super::history::MoveSlot;
use super::{MAX_PLY, draws};
use crate::Score;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub position: Position,
    pub key: Key,
    pub counters: DrawCounters,
    /// The opponent's last free choice, then our own. Captures are skipped, as they are mostly forced.
    pub recent: [MoveSlot; 2],
    /// What the last evaluation on the way here gave the side to move beyond its material.
    pub positional: Option<i16>,
    ply: u8,
}

impl Node {
    pub fn root(game: &Game) -> Self {
        let counters = draws::counters_to_play_on(game);
        let recent = [MoveSlot::NONE; 2];
        Self { position: *game.position(), key: game.key(), counters, recent, positional: None, ply: 0 }
    }

    #[inline(always)]
    pub fn child(&self, mv: Move) -> Self {
        let position = self.position.play_unchecked(mv);
        let choice = if mv.is_capture() { self.recent[1] } else { MoveSlot::of(&self.position, mv) };
        Self {
            position,
            key: self.position.key_after(self.key, mv),
            counters: self.counters.advanced(&self.position, mv, &position),
            recent: [choice, self.recent[0]],
            positional: self.positional.map(Neg::neg),
            ply: self.ply + 1,
        }
    }

    /// Beyond the horizon nothing recurs, is looked up or is ordered, so the key and the recent moves are left stale.
    #[inline(always)]
    pub fn child_beyond_horizon(&self, mv: Move) -> Self {
        let position = self.position.play_unchecked(mv);
        let counters = self.counters.advanced(&self.position, mv, &position);
        Self { position, counters, positional: self.positional.map(Neg::neg), ply: self.ply + 1, ..*self }
    }

    /// The distance from the root, at most [`MAX_PLY`].
    #[inline(always)]
    pub fn ply(&self) -> usize {
        // The mask changes nothing, but it spares every array by ply its bounds check.
        usize::from(self.ply) & MAX_PLY
    }

    /// The score if the side to move has no move here.
    #[inline(always)]
    pub fn loss(&self) -> Score {
        -Score::win_in(self.ply())
    }

    /// Whether the opponent could capture if it were to move.
    #[inline(always)]
    pub fn is_threatened(&self) -> bool {
        self.position.passed().has_capture()
    }
}

/// Scores strictly between `alpha` and `beta` are exact; others are bounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score::new(-Score::INFINITE.hundredths()), beta: Score::INFINITE };

    /// The narrowest window, which asks only whether a score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether an exact score can lie inside, which makes the node part of a principal variation.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline(always)]
    pub fn contains(self, score: Score) -> bool {
        self.alpha < score && score < self.beta
    }
}

/// The same window for the opponent.
impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
