//! Legal moves. Capturing is compulsory, and only the captures that take the most pieces are legal.

mod capture;
mod quiet;
pub(crate) mod rays;

use crate::{MoveList, Position};

impl Position {
    /// Every legal move, each once. The side to move has lost if there is none.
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
        self.has_quiet_move() || self.has_capture()
    }
}
