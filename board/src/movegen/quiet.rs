//! Moves that take nothing.

use std::hint::select_unpredictable;

use super::rays::{Way, look};
use crate::{Bitboard, KingStreak, Move, Position, Side, Square, Variant};

impl Position {
    /// Calls `visit` with every move that takes nothing. They are legal only if no capture is due.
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
        for origin in self.free_kings(variant) {
            for target in self.king_reach(origin) {
                visit(Move::new(origin, target, Bitboard::EMPTY));
            }
        }
    }

    /// Calls `visit` with every step of a man that gives an enemy piece a new diagonal jump over a piece beside it:
    /// the steps that begin an exchange or a shot, or lose a man. They are legal only if no capture is due.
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
        // One loop for both diagonals, as the end of a loop is hard to predict.
        while rising | falling != 0 {
            let (targets, offset) = select_unpredictable(rising != 0, (rising, by_six), (falling, by_seven));
            falling = select_unpredictable(rising != 0, falling, falling & falling.wrapping_sub(1));
            rising &= rising.wrapping_sub(1);
            let target = targets.trailing_zeros();
            visit(Move::new(Square::at(target.wrapping_sub(offset) & 63), Square::at(target), Bitboard::EMPTY));
        }
    }

    /// The number of moves that take nothing, found without making them.
    #[inline(always)]
    pub fn count_quiet_moves(&self) -> u32 {
        if self.has_ended_by_crowning(self.variant()) {
            return 0;
        }
        let [left, right] = self.forward_offsets();
        let mut count = self.man_steps(left).count() + self.man_steps(right).count();
        for origin in self.free_kings(self.variant()) {
            count += self.king_reach(origin).count();
        }
        count
    }

    /// The squares that a king on `origin` could fly to without capturing.
    #[inline(always)]
    pub fn king_reach(&self, origin: Square) -> Bitboard {
        let mut reach = Bitboard::EMPTY;
        for way in 0..Way::DIAGONALS {
            reach |= look(origin, Way(way), self.occupied()).0;
        }
        reach
    }

    #[inline(always)]
    pub(crate) fn has_quiet_move_in(&self, variant: Variant) -> bool {
        let [left, right] = self.forward_offsets();
        let beside_kings = || {
            let kings = self.free_kings(variant).bits();
            Bitboard::raw(kings << 6 | kings << 7 | kings >> 6 | kings >> 7)
        };
        (self.man_steps(left).any() || (self.man_steps(right) | beside_kings() & self.empty()).any())
            && !self.has_ended_by_crowning(variant)
    }

    #[inline(always)]
    fn free_kings(&self, variant: Variant) -> Bitboard {
        (self.own() & self.kings()) - self.barred_king(variant)
    }

    /// The king of the side to move that has used up its moves in a row, if there is one.
    #[inline(always)]
    pub(crate) fn barred_king(&self, variant: Variant) -> Bitboard {
        match self.king_streak(self.turn()) {
            Some(KingStreak { king, moves: KingStreak::LIMIT }) if variant.limits_king_streaks() => king.bitboard(),
            _ => Bitboard::EMPTY,
        }
    }

    /// The two forward steps, modulo 64.
    #[inline(always)]
    fn forward_offsets(&self) -> [u32; 2] {
        if self.turn() == Side::White { [64 - 7, 64 - 6] } else { [6, 7] }
    }

    /// A rotation serves both sides with no branch. Nothing wraps around, as no man stands on its crowning row.
    #[inline(always)]
    fn man_steps(&self, offset: u32) -> Bitboard {
        Bitboard::raw((self.own() - self.kings()).bits().rotate_left(offset)) & self.empty()
    }
}
