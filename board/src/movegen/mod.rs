//! Legal move generation. Capturing is compulsory, and only the largest captures are legal.

mod capture;
mod quiet;
pub(crate) mod rays;
pub(crate) mod visited;

pub use capture::Captures;

use crate::{AnyVariant, MoveList, Position, Ruleset, Side, Variant};

impl Position {
    /// Every legal move, each once. If there is none, the game has a [`winner`](Self::winner).
    #[inline(always)]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.captures_into(&mut moves);
        if moves.is_empty() {
            self.for_each_quiet_move(|mv| moves.push(mv));
        }
        moves
    }

    /// Whether the side to move can move at all.
    #[inline(always)]
    pub fn has_move(&self) -> bool {
        AnyVariant::has_move(self)
    }

    /// The winner if there is no legal move. That is the side not to move, except in Losing, where it is the side to
    /// move, and in Breakthrough, where a side with a king has won.
    #[inline(always)]
    pub fn winner(&self) -> Option<Side> {
        (!self.has_move()).then(|| AnyVariant::winner_without_move(self))
    }

    #[inline(always)]
    pub(crate) fn has_ended_by_crowning(&self, variant: Variant) -> bool {
        variant.ends_at_crowning() && self.kings().any()
    }
}
