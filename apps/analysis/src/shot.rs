//! Shots: combinations that give pieces to take more.

use std::fmt;

use damier_board::{Move, Position};
use damier_engine::Score;
use serde::Serialize;

use crate::exchange::{material_lead, with_captures_played_out};

/// The pieces that a combination sacrifices and captures. It prints as `gives 2 and takes 3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Shot {
    pub gives: u32,
    pub takes: u32,
    /// The length of the combination, up to its last capture.
    pub plies: usize,
}

impl Shot {
    /// The shot that a line begins with, if any. `score` is for the side that plays it. Every reply must be a capture,
    /// and the combination must gain material or, after two sacrifices or more, win the game. In losing draughts it
    /// must get rid of two pieces or more.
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
        let gains = material_lead(&end, attacker) > material_lead(start, attacker);
        let is_shot = if start.variant().material_is_asset() {
            let wins =
                shot.gives >= 2 && score >= Score::MAN && material_lead(start, attacker) <= 0 || end.winner().is_some();
            strikes_back && (shot.takes > shot.gives || gains || wins)
        } else {
            shot.gives >= 2 && gains
        };
        (is_shot && score > -Score::MAN).then_some(shot)
    }
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gives {} and takes {}", self.gives, self.takes)
    }
}
