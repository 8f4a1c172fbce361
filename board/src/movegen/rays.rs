//! Rays: the squares that a king can reach along a line.

use crate::bitboard::shift;
use crate::{Bitboard, Direction, Square};

/// One of eight directions: the four of [`Direction`], then left, right, up and down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RayDir(pub usize);

impl RayDir {
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];
    /// The number of diagonal directions, which come first in [`ALL`](Self::ALL).
    pub const DIAGONALS: usize = Direction::DIAGONALS.len();

    /// The number that one step in this direction adds to a bit index.
    #[inline(always)]
    pub const fn offset(self) -> i32 {
        if self.0 < Self::DIAGONALS { Direction::DIAGONALS[self.0].offset() } else { [-1, 1, -13, 13][self.0 % 4] }
    }

    #[inline(always)]
    pub const fn step(self, squares: Bitboard) -> Bitboard {
        Bitboard::from_bits(shift(squares.bits(), self.offset()))
    }
}

/// For each direction and square, the squares from there to the edge.
static RAYS: [[Bitboard; 64]; 8] = {
    let mut rays = [[Bitboard::EMPTY; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        let (dir, index) = (RayDir(entry / 64), entry % 64);
        let (mut ray, mut reached) = (0, dir.step(Bitboard::from_bits(1 << index)));
        while reached.any() {
            ray |= reached.bits();
            reached = dir.step(reached);
        }
        rays[dir.0][index] = Bitboard::raw(ray);
        entry += 1;
    }
    rays
};

/// The empty squares from `from` up to the first blocker, and that blocker, if there is one.
#[inline(always)]
pub(crate) fn scan_ray(from: Square, dir: RayDir, occupied: Bitboard) -> (Bitboard, Bitboard) {
    let ray = RAYS[dir.0][from.index()].bits();
    let pieces = ray & occupied.bits();
    let (nearer, nearest) = if dir.offset() > 0 {
        let nearest = pieces & pieces.wrapping_neg();
        (nearest.wrapping_sub(1), nearest)
    } else {
        // If the ray has no piece, bit 0 acts as the blocker: it is either off the ray or its last square.
        let nearest_or_corner = 1u64 << (pieces | 1).ilog2();
        let nearest = nearest_or_corner & pieces;
        (nearest_or_corner.wrapping_neg() ^ nearest, nearest)
    };
    (Bitboard::raw(ray & nearer), Bitboard::raw(nearest))
}

/// The squares from which a king could jump in this direction. This is a Kogge-Stone fill backwards from all victims at
/// once: at most seven empty squares lie before a victim, or two in a row or column.
#[inline(always)]
pub(super) fn jump_starts(dir: RayDir, enemy: Bitboard, empty: Bitboard) -> Bitboard {
    let (enemy, empty, back) = (enemy.bits(), empty.bits(), -dir.offset());
    let two_free = empty & shift(empty, back);
    let mut reached = enemy & shift(empty, back);
    reached |= empty & shift(reached, back);
    reached |= two_free & shift(reached, 2 * back);
    if dir.0 < RayDir::DIAGONALS {
        reached |= two_free & shift(two_free, 2 * back) & shift(reached, 4 * back);
    }
    // Padding bits may be set, which is harmless as the result is only intersected with real squares.
    Bitboard::raw(shift(reached, back))
}
