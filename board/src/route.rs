//! The paths that a move can take, for notation and for boards on screen.

use crate::movegen::rays::{RayDir, scan_ray};
use crate::movegen::visited::{CaptureState, VisitedSet};
use crate::{Bitboard, Move, Position, Square};

/// One path by which a move can be made. A capture can have several.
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

    /// The first `max` routes that land on the squares `via`, in that order, before they reach the target.
    pub(crate) fn routes_via(&self, mv: Move, via: &[Square], max: usize) -> Vec<Route> {
        if !mv.is_capture() && via.is_empty() {
            return vec![Route { stops: vec![mv.origin(), mv.target()], victims: Vec::new() }];
        }
        let mut finder = RouteFinder {
            dirs: if self.variant().captures_orthogonally() { &RayDir::ALL } else { &RayDir::ALL[..RayDir::DIAGONALS] },
            halting: self.halting_victims(self.variant()),
            occupied: self.occupied() - mv.origin().bitboard(),
            flies: self.kings().contains(mv.origin()),
            target: mv.target(),
            max,
            route: Route { stops: vec![mv.origin()], victims: Vec::new() },
            found: Vec::new(),
            dead_ends: VisitedSet::default(),
        };
        finder.trace(mv.origin(), mv.victims(), via);
        finder.found
    }
}

struct RouteFinder {
    dirs: &'static [RayDir],
    halting: Bitboard,
    occupied: Bitboard,
    flies: bool,
    target: Square,
    max: usize,
    route: Route,
    found: Vec<Route>,
    dead_ends: VisitedSet,
}

impl RouteFinder {
    fn trace(&mut self, at: Square, left: Bitboard, via: &[Square]) {
        if self.found.len() == self.max || !via.is_empty() && via.len() >= left.count() as usize {
            return;
        }
        if left.is_empty() {
            self.found.extend((at == self.target).then(|| self.route.clone()));
            return;
        }
        // A `CaptureState` has room for two squares, so the first one holds the number of `via` squares left.
        let (state, found_before) = (CaptureState::new(Square::at(via.len() as u32), at, left), self.found.len());
        if self.dead_ends.contains(state) {
            return;
        }
        for &dir in self.dirs {
            self.jump(at, dir, left, via);
        }
        if self.found.len() == found_before {
            self.dead_ends.insert(state);
        }
    }

    fn jump(&mut self, at: Square, dir: RayDir, left: Bitboard, via: &[Square]) {
        let (gap, piece) = scan_ray(at, dir, self.occupied);
        let Some(victim) = (piece & left).first().filter(|_| self.flies || gap.is_empty()) else { return };
        let flies_on = self.flies && (left != piece || !self.halting.contains(victim));
        self.route.victims.push(victim);
        let mut next = dir.step(piece) - self.occupied;
        while let Some(landing) = next.first() {
            self.route.stops.push(landing);
            self.trace(landing, left - piece, via.strip_prefix(&[landing]).unwrap_or(via));
            self.route.stops.pop();
            next = if flies_on { dir.step(next) - self.occupied } else { Bitboard::EMPTY };
        }
        self.route.victims.pop();
    }
}
