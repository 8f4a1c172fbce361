//! Legal moves. Capturing is compulsory, and only the greatest captures are legal.

mod capture;
mod quiet;
pub(crate) mod rays;
pub(crate) mod seen;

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

    /// Who has won, if there is no move: the side that waits, but in Losing the side to move, and in Breakthrough a
    /// side with a king.
    #[inline(always)]
    pub fn winner(&self) -> Option<Side> {
        (!self.has_move()).then(|| AnyVariant::winner_without_move(self))
    }

    #[inline(always)]
    pub(crate) fn has_ended_by_crowning(&self, variant: Variant) -> bool {
        variant.ends_at_crowning() && self.kings().any()
    }
}
