//! What a king sees along a diagonal.

use crate::{Bitboard, Direction, Square};

/// For each direction and square, the squares from there to the edge.
static RAYS: [[Bitboard; 64]; 4] = {
    let mut rays = [[Bitboard::EMPTY; 64]; 4];
    let mut entry = 0;
    while entry < 4 * 64 {
        let (direction, index) = (Direction::DIAGONALS[entry / 64], entry % 64);
        let (mut ray, mut reached) = (0, Bitboard::from_bits(1 << index).step(direction));
        while reached.any() {
            ray |= reached.bits();
            reached = reached.step(direction);
        }
        rays[direction as usize][index] = Bitboard::raw(ray);
        entry += 1;
    }
    rays
};

/// The free squares from `from` up to the first piece, and that piece, if there is one.
#[inline(always)]
pub(crate) fn look(from: Square, direction: Direction, occupied: Bitboard) -> (Bitboard, Bitboard) {
    let ray = RAYS[direction as usize][from.index()].bits();
    let pieces = ray & occupied.bits();
    let (nearer, nearest) = if direction.offset() > 0 {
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
