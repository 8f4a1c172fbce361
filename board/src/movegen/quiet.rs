//! Quiet moves, which are those that capture nothing.

use std::hint::select_unpredictable;

use super::rays::{RayDir, scan_ray};
use crate::{Bitboard, KingStreak, Move, Position, Side, Square, Variant};

impl Position {
    /// Calls `visit` with every quiet move. These moves are legal only if there is no capture.
    #[inline(always)]
    pub fn for_each_quiet_move(&self, visit: impl FnMut(Move)) {
        self.for_each_quiet_move_in(self.variant(), visit);
    }

    #[inline(always)]
    pub(crate) fn for_each_quiet_move_in(&self, variant: Variant, mut visit: impl FnMut(Move)) {
        if self.has_ended_by_crowning(variant) {
            return;
        }
        for offset in self.forward_offsets() {
            for target in self.man_steps(offset) {
                let origin = Square::at((target.index() as u32).wrapping_sub(offset) & 63);
                visit(Move::new(origin, target, Bitboard::EMPTY));
            }
        }
        for origin in self.movable_kings(variant) {
            for target in self.king_reach(origin) {
                visit(Move::new(origin, target, Bitboard::EMPTY));
            }
        }
    }

    /// Calls `visit` with every quiet move of a man that gives an enemy piece a new diagonal jump over an adjacent
    /// piece. Such moves start an exchange or a shot, or lose a man. They are legal only if there is no capture.
    #[inline(always)]
    pub fn for_each_offer(&self, mut visit: impl FnMut(Move)) {
        if self.has_ended_by_crowning(self.variant()) {
            return;
        }
        let (own, enemy, empty) = (self.own().bits(), self.enemy().bits(), self.empty().bits());
        let exposed = |step: u32| enemy << step & empty >> step | enemy >> step & empty << step;
        let backing = |step: u32| (enemy << step & own) << step | (enemy >> step & own) >> step;
        let backers = backing(6) | backing(7);
        let offers = |offset: u32, step: u32, across: u32| {
            let risky = backers.rotate_left(offset) | enemy << step | enemy >> step | exposed(across);
            self.man_steps(offset).bits() & risky
        };
        let [by_six, by_seven] = if self.turn() == Side::White { [64 - 6, 64 - 7] } else { [6, 7] };
        let (mut rising, mut falling) = (offers(by_six, 6, 7), offers(by_seven, 7, 6));
        // One loop serves both diagonals, because each loop exit costs a branch misprediction.
        while rising | falling != 0 {
            let (targets, offset) = select_unpredictable(rising != 0, (rising, by_six), (falling, by_seven));
            falling = select_unpredictable(rising != 0, falling, falling & falling.wrapping_sub(1));
            rising &= rising.wrapping_sub(1);
            let target = targets.trailing_zeros();
            visit(Move::new(Square::at(target.wrapping_sub(offset) & 63), Square::at(target), Bitboard::EMPTY));
        }
    }

    /// The number of quiet moves, counted without generating them.
    #[inline(always)]
    pub fn count_quiet_moves(&self) -> u32 {
        if self.has_ended_by_crowning(self.variant()) {
            return 0;
        }
        let [left, right] = self.forward_offsets();
        let mut count = self.man_steps(left).count() + self.man_steps(right).count();
        for origin in self.movable_kings(self.variant()) {
            count += self.king_reach(origin).count();
        }
        count
    }

    /// The squares that a king on `origin` could move to without capturing.
    #[inline(always)]
    pub fn king_reach(&self, origin: Square) -> Bitboard {
        let mut reach = Bitboard::EMPTY;
        for dir in 0..RayDir::DIAGONALS {
            reach |= scan_ray(origin, RayDir(dir), self.occupied()).0;
        }
        reach
    }

    #[inline(always)]
    pub(crate) fn has_quiet_move_in(&self, variant: Variant) -> bool {
        let [left, right] = self.forward_offsets();
        let beside_kings = || {
            let kings = self.movable_kings(variant).bits();
            Bitboard::raw(kings << 6 | kings << 7 | kings >> 6 | kings >> 7)
        };
        (self.man_steps(left).any() || (self.man_steps(right) | beside_kings() & self.empty()).any())
            && !self.has_ended_by_crowning(variant)
    }

    #[inline(always)]
    fn movable_kings(&self, variant: Variant) -> Bitboard {
        (self.own() & self.kings()) - self.king_at_limit(variant)
    }

    /// The king of the side to move that has reached Frisian's limit of moves in a row, if there is one.
    #[inline(always)]
    pub(crate) fn king_at_limit(&self, variant: Variant) -> Bitboard {
        match self.king_streak(self.turn()) {
            Some(KingStreak { king, moves: KingStreak::LIMIT }) if variant.limits_king_streaks() => king.bitboard(),
            _ => Bitboard::EMPTY,
        }
    }

    /// The bit offsets of a man's two forward steps, modulo 64 so that they can be used as rotations.
    #[inline(always)]
    fn forward_offsets(&self) -> [u32; 2] {
        if self.turn() == Side::White { [64 - 7, 64 - 6] } else { [6, 7] }
    }

    /// The men's targets in one direction. A rotation serves both sides, and cannot wrap: no man is on its last row.
    #[inline(always)]
    fn man_steps(&self, offset: u32) -> Bitboard {
        Bitboard::raw((self.own() - self.kings()).bits().rotate_left(offset)) & self.empty()
    }
}
