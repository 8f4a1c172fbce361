//! The paths that a move can take, for notation and for boards on screen.

use crate::movegen::rays::look;
use crate::{Bitboard, Direction, Move, Position, Square};

/// One way to make a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The origin, each landing square on the way, and the target.
    pub stops: Vec<Square>,
    /// The victims in the order in which they are jumped.
    pub victims: Vec<Square>,
}

impl Position {
    /// Every route of a legal move. A quiet move has one. The first route lands right behind a victim wherever the
    /// next one stands on the same line, which is how PDN writes it.
    pub fn routes(&self, mv: Move) -> Vec<Route> {
        if !mv.is_capture() {
            return vec![Route { stops: vec![mv.origin(), mv.target()], victims: Vec::new() }];
        }
        let mut tracer = Tracer {
            occupied: self.occupied() - mv.origin().bitboard(),
            flies: self.kings().contains(mv.origin()),
            target: mv.target(),
            route: Route { stops: vec![mv.origin()], victims: Vec::new() },
            found: Vec::new(),
        };
        tracer.trace(mv.origin(), mv.victims());
        tracer.found
    }
}

struct Tracer {
    occupied: Bitboard,
    flies: bool,
    target: Square,
    route: Route,
    found: Vec<Route>,
}

impl Tracer {
    fn trace(&mut self, at: Square, left: Bitboard) {
        if left.is_empty() && at == self.target {
            self.found.push(self.route.clone());
        }
        for direction in Direction::DIAGONALS {
            let (gap, piece) = look(at, direction, self.occupied);
            let Some(victim) = (piece & left).first().filter(|_| self.flies || gap.is_empty()) else { continue };
            self.route.victims.push(victim);
            let mut next = piece.step(direction) - self.occupied;
            while let Some(landing) = next.first() {
                self.route.stops.push(landing);
                self.trace(landing, left - piece);
                self.route.stops.pop();
                next = if self.flies { next.step(direction) - self.occupied } else { Bitboard::EMPTY };
            }
            self.route.victims.pop();
        }
    }
}
