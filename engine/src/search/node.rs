//! A position in the tree, and the window it is searched with.

use std::marker::PhantomData;
use std::ops::Neg;

use damier_board::{DrawCounters, Game, Key, Move, Position, Ruleset};

use super::history::MoveSlot;
use super::{MAX_PLY, draws};
use crate::Score;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<R> {
    pub position: Position,
    pub key: Key,
    pub counters: DrawCounters,
    /// The opponent's last free choice, then our own. Captures are skipped, as they are mostly forced.
    pub recent: [MoveSlot; 2],
    /// What the last evaluation on the way here gave the side to move beyond its material.
    pub positional: Option<i16>,
    ply: u8,
    ruleset: PhantomData<R>,
}

impl<R: Ruleset> Node<R> {
    pub fn root(game: &Game) -> Self {
        let counters = draws::counters_to_play_on(game);
        let recent = [MoveSlot::NONE; 2];
        Self {
            position: *game.position(),
            key: game.key(),
            counters,
            recent,
            positional: None,
            ply: 0,
            ruleset: PhantomData,
        }
    }

    #[inline(always)]
    pub fn child(&self, mv: Move) -> Self {
        let position = R::play_unchecked(&self.position, mv);
        let choice = if mv.is_capture() { self.recent[1] } else { MoveSlot::of(&self.position, mv) };
        Self {
            position,
            key: R::key_after(&self.position, self.key, mv),
            counters: R::advanced(self.counters, &self.position, mv, &position),
            recent: [choice, self.recent[0]],
            positional: self.positional.map(Neg::neg),
            ply: self.ply + 1,
            ruleset: PhantomData,
        }
    }

    /// Beyond the horizon nothing recurs, is looked up or is ordered, so the key and the recent moves are left stale.
    #[inline(always)]
    pub fn child_beyond_horizon(&self, mv: Move) -> Self {
        let position = R::play_unchecked(&self.position, mv);
        let counters = R::advanced(self.counters, &self.position, mv, &position);
        Self { position, counters, positional: self.positional.map(Neg::neg), ply: self.ply + 1, ..*self }
    }

    /// The distance from the root, at most [`MAX_PLY`].
    #[inline(always)]
    pub fn ply(&self) -> usize {
        // The mask changes nothing, but it spares every array by ply its bounds check.
        usize::from(self.ply) & MAX_PLY
    }

    #[inline(always)]
    pub fn has_move(&self) -> bool {
        R::has_move(&self.position)
    }

    /// The score if the side to move has no move here.
    #[inline(always)]
    pub fn final_score(&self) -> Score {
        let win = Score::win_in(self.ply());
        if R::winner_without_move(&self.position) == self.position.turn() { win } else { -win }
    }

    /// Estimates, futility, razoring, threats and sacrifices all take it that losing a piece is bad.
    #[inline(always)]
    pub fn trusts_material(&self) -> bool {
        R::variant(&self.position).material_is_asset()
    }

    /// Whether the opponent could capture if it were to move.
    #[inline(always)]
    pub fn is_threatened(&self) -> bool {
        R::has_capture(&self.position.passed())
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
