//! What a king sees along a line.

use crate::bitboard::shift;
use crate::{Bitboard, Direction, Square};

/// One of eight directions: the four of [`Direction`], then left, right, up and down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Way(pub usize);

impl Way {
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];
    /// How many of them are diagonal.
    pub const DIAGONALS: usize = Direction::DIAGONALS.len();

    /// What one step adds to a bit index.
    #[inline(always)]
    pub const fn offset(self) -> i32 {
        if self.0 < Self::DIAGONALS { Direction::DIAGONALS[self.0].offset() } else { [-1, 1, -13, 13][self.0 % 4] }
    }

    #[inline(always)]
    pub const fn step(self, squares: Bitboard) -> Bitboard {
        Bitboard::from_bits(shift(squares.bits(), self.offset()))
    }
}

/// For each way and square, the squares from there to the edge.
static RAYS: [[Bitboard; 64]; 8] = {
    let mut rays = [[Bitboard::EMPTY; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        let (way, index) = (Way(entry / 64), entry % 64);
        let (mut ray, mut reached) = (0, way.step(Bitboard::from_bits(1 << index)));
        while reached.any() {
            ray |= reached.bits();
            reached = way.step(reached);
        }
        rays[way.0][index] = Bitboard::raw(ray);
        entry += 1;
    }
    rays
};

/// The free squares from `from` up to the first piece, and that piece, if there is one.
#[inline(always)]
pub(crate) fn look(from: Square, way: Way, occupied: Bitboard) -> (Bitboard, Bitboard) {
    let ray = RAYS[way.0][from.index()].bits();
    let pieces = ray & occupied.bits();
    let (nearer, nearest) = if way.offset() > 0 {
        let nearest = pieces & pieces.wrapping_neg();
        (nearest.wrapping_sub(1), nearest)
    } else {
        // With no piece on the ray, bit 0 stands in as one; it is either off the ray or its last square.
        let nearest_or_corner = 1u64 << (pieces | 1).ilog2();
        let nearest = nearest_or_corner & pieces;
        (nearest_or_corner.wrapping_neg() ^ nearest, nearest)
    };
    (Bitboard::raw(ray & nearer), Bitboard::raw(nearest))
}

/// The squares from which a king would have a victim this way. It slides back from all victims at once, by doubling
/// steps: at most seven free squares lie before a victim, or two in a row or column.
#[inline(always)]
pub(super) fn springboards(way: Way, enemy: Bitboard, empty: Bitboard) -> Bitboard {
    let (enemy, empty, back) = (enemy.bits(), empty.bits(), -way.offset());
    let two_free = empty & shift(empty, back);
    let mut reached = enemy & shift(empty, back);
    reached |= empty & shift(reached, back);
    reached |= two_free & shift(reached, 2 * back);
    if way.0 < Way::DIAGONALS {
        reached |= two_free & shift(two_free, 2 * back) & shift(reached, 4 * back);
    }
    // Ghost bits may be set, but these sets only ever meet real squares.
    Bitboard::raw(shift(reached, back))
}
