//! Shots: combinations that give pieces to take more.

use std::fmt;

use damier_board::{Move, Position, Side};
use damier_engine::Score;
use serde::Serialize;

/// It prints as `gives 2 and takes 3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Shot {
    pub gives: u32,
    pub takes: u32,
    /// Its length, up to the last capture.
    pub plies: usize,
}

impl Shot {
    /// The shot that a line begins with, where `score` is the line's worth to the side that plays it. Every reply must
    /// be a capture, and the whole must gain material or, after two sacrifices or more, win the game.
    pub fn find(start: &Position, line: &[Move], score: Score) -> Option<Self> {
        let attacker = start.turn();
        let (mut shot, mut position, mut end, mut strikes_back) = (Self::default(), *start, *start, false);
        for (ply, mv) in (1..).zip(with_captures_played_out(start, line)) {
            let victims = mv.victims().count();
            if position.turn() == attacker {
                shot.takes += victims;
                strikes_back |= victims > 0 && shot.gives > 0;
            } else if victims == 0 {
                break;
            } else {
                shot.gives += victims;
            }
            position = position.play_unchecked(mv);
            if victims > 0 {
                (shot.plies, end) = (ply, position);
            }
        }
        let gains = shot.takes > shot.gives || balance(&end, attacker) > balance(start, attacker);
        let wins = shot.gives >= 2 && score >= Score::MAN && balance(start, attacker) <= 0 || !end.has_move();
        (strikes_back && (gains || wins) && score > -Score::MAN).then_some(shot)
    }
}

/// A search's line can end in the middle of an exchange.
pub fn with_captures_played_out(start: &Position, line: &[Move]) -> Vec<Move> {
    let mut moves = line.to_vec();
    let mut position = line.iter().fold(*start, |position, &mv| position.play_unchecked(mv));
    while let [only] = position.legal_moves()[..]
        && only.is_capture()
    {
        moves.push(only);
        position = position.play_unchecked(only);
    }
    moves
}

/// One side's lead in material, with a king as three men.
fn balance(position: &Position, side: Side) -> i32 {
    let material = |side| position.pieces(side).count() + 2 * (position.pieces(side) & position.kings()).count();
    material(side) as i32 - material(side.opponent()) as i32
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gives {} and takes {}", self.gives, self.takes)
    }
}
