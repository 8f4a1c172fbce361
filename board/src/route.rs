//! The paths that a move can take, for notation and for boards on screen.

use crate::movegen::rays::{Way, look};
use crate::movegen::seen::{Seen, Stage};
use crate::{Bitboard, Move, Position, Square};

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
    ///
    /// A composed Frisian capture can have billions of routes, so there only the first 1,000 are given.
    pub fn routes(&self, mv: Move) -> Vec<Route> {
        self.routes_via(mv, &[], if self.variant().captures_orthogonally() { 1000 } else { usize::MAX })
    }

    /// The first `most` routes that land on the squares `via`, in that order, before their end.
    pub(crate) fn routes_via(&self, mv: Move, via: &[Square], most: usize) -> Vec<Route> {
        if !mv.is_capture() && via.is_empty() {
            return vec![Route { stops: vec![mv.origin(), mv.target()], victims: Vec::new() }];
        }
        let mut tracer = Tracer {
            ways: if self.variant().captures_orthogonally() { &Way::ALL } else { &Way::ALL[..Way::DIAGONALS] },
            halting: self.halting_victims(self.variant()),
            occupied: self.occupied() - mv.origin().bitboard(),
            flies: self.kings().contains(mv.origin()),
            target: mv.target(),
            most,
            route: Route { stops: vec![mv.origin()], victims: Vec::new() },
            found: Vec::new(),
            dead_ends: Seen::default(),
        };
        tracer.trace(mv.origin(), mv.victims(), via);
        tracer.found
    }
}

struct Tracer {
    ways: &'static [Way],
    halting: Bitboard,
    occupied: Bitboard,
    flies: bool,
    target: Square,
    most: usize,
    route: Route,
    found: Vec<Route>,
    dead_ends: Seen,
}

impl Tracer {
    fn trace(&mut self, at: Square, left: Bitboard, via: &[Square]) {
        if self.found.len() == self.most || !via.is_empty() && via.len() >= left.count() as usize {
            return;
        }
        if left.is_empty() {
            self.found.extend((at == self.target).then(|| self.route.clone()));
            return;
        }
        // The number of squares still to land on fits where a square would.
        let (stage, found_before) = (Stage::new(Square::at(via.len() as u32), at, left), self.found.len());
        if self.dead_ends.contains(stage) {
            return;
        }
        for &way in self.ways {
            self.jump(at, way, left, via);
        }
        if self.found.len() == found_before {
            self.dead_ends.insert(stage);
        }
    }

    fn jump(&mut self, at: Square, way: Way, left: Bitboard, via: &[Square]) {
        let (gap, piece) = look(at, way, self.occupied);
        let Some(victim) = (piece & left).first().filter(|_| self.flies || gap.is_empty()) else { return };
        let flies_on = self.flies && (left != piece || !self.halting.contains(victim));
        self.route.victims.push(victim);
        let mut next = way.step(piece) - self.occupied;
        while let Some(landing) = next.first() {
            self.route.stops.push(landing);
            self.trace(landing, left - piece, via.strip_prefix(&[landing]).unwrap_or(via));
            self.route.stops.pop();
            next = if flies_on { way.step(next) - self.occupied } else { Bitboard::EMPTY };
        }
        self.route.victims.pop();
    }
}
