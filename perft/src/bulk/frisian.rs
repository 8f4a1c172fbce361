//! Set-wise move counting for Frisian, when the side to move has no king.

use damier_board::Side;

use super::batch::{MoveCount, Node};
use super::diagonals::{AXES, count_both, shift};
use super::men::Men;

/// The bit offset of a step along each diagonal, a row and a column.
pub const LINES: [i32; 4] = [AXES[0], AXES[1], AXES[1] - AXES[0], AXES[1] + AXES[0]];

#[derive(Clone, Copy)]
pub struct FrisianMen(pub Node);

impl FrisianMen {
    /// For each line, the victim of every first jump.
    #[inline(always)]
    pub fn victims(self) -> [u64; 4] {
        let (Node { own, enemy, .. }, empty) = (self.0, self.0.empty());
        each_line(|step| enemy & (own << step & empty >> step | own >> step & empty << step))
    }

    #[inline(always)]
    pub fn can_jump(self) -> bool {
        union(self.victims()) != 0
    }

    /// Whether every capture takes exactly one man, so that all have the same value and are legal.
    #[inline(always)]
    pub fn takes_one_man_at_most(self) -> bool {
        let (Node { own, enemy, kings }, empty) = (self.0, self.0.empty());
        let landings = empty & union(each_line(|step| (own << step & enemy) << step | (own >> step & enemy) >> step));
        let jump_starts = union(each_line(|step| (empty << step & enemy) << step | (empty >> step & enemy) >> step));
        landings & jump_starts | union(self.victims()) & kings == 0
    }

    /// Resolves quiet positions and captures of one man.
    #[inline(always)]
    pub fn count_short(self, turn: Side) -> MoveCount {
        let ([rising, falling, row, column], steps) = (self.victims(), Men::alone(self.0).steps(turn));
        let if_quiet = if self.can_jump() { 0 } else { u64::MAX };
        let diagonal = count_both([rising | steps[0] & if_quiet, falling | steps[1] & if_quiet]);
        MoveCount { moves: diagonal.wrapping_add(count_both([row, column])), unresolved: !self.takes_one_man_at_most() }
    }

    /// For positions with a longer capture. Resolves most captures of two men, each of which has only one route.
    #[inline(always)]
    pub fn count_double(self) -> MoveCount {
        let (Node { own, enemy, kings }, empty) = (self.0, self.0.empty());
        let landings = |from: u64, step: i32, free: u64| shift(shift(from, step) & enemy, step) & free;
        let (mut first, mut merged, mut jumpers) = (0, 0, 0);
        for step in each_direction() {
            let landed = landings(own, step, empty);
            (first, merged, jumpers) = (first | landed, merged | first & landed, jumpers | shift(landed, -2 * step));
        }
        // A second jump cannot go straight back, since the origin still counts as occupied.
        let (mut second, mut twice, mut moves) = (0, 0, 0u64);
        for step in each_direction() {
            let landed = landings(first, step, empty);
            (second, twice) = (second | landed, twice | second & landed);
            moves = moves.wrapping_add(landed.count_ones().into());
        }
        // A third jump or a king leaves the node unresolved. The jump cannot turn back, but may end on the origin.
        let mut unresolved = kings;
        for step in each_direction() {
            let from = second & !landings(first, -step, empty) | twice;
            unresolved |= landings(from, step, empty | jumpers) | landings(merged, step, empty);
        }
        MoveCount { moves, unresolved: unresolved != 0 }
    }
}

#[inline(always)]
fn each_line(set: impl Fn(i32) -> u64) -> [u64; 4] {
    [set(LINES[0]), set(LINES[1]), set(LINES[2]), set(LINES[3])]
}

#[inline(always)]
fn each_direction() -> [i32; 8] {
    [LINES[0], LINES[1], LINES[2], LINES[3], -LINES[0], -LINES[1], -LINES[2], -LINES[3]]
}

#[inline(always)]
fn union([a, b, c, d]: [u64; 4]) -> u64 {
    (a | b) | (c | d)
}
