//! Moves and lists of them.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::{Bitboard, Square};

/// A move: its origin, its target and its victims. Captures that differ only in their route are the same move.
///
/// It prints in Hub notation: `32-28`, or origin, target and ascending victims for a capture (`28x19x23`).
// The origin is in the six lowest bits, the target in the six highest, and the victims' bitboard in between. Only
// Frisian can capture on the first and last rows (2-4 and 47-49), and those victims are moved to padding bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u64);

impl Move {
    const TARGET_SHIFT: u32 = 58;
    const BETWEEN_ENDS: u64 = (1 << Self::TARGET_SHIFT) - (1 << 6);
    /// Two rotations, each with the padding bits to which it moves three victims: 2, 3 and 47, then 4, 48 and 49.
    const PADDING: [(u32, u64); 2] = [(23, 1 << 24 | 1 << 25 | 1 << 18), (41, 1 << 44 | 1 << 37 | 1 << 38)];

    /// A move with no victim on the first or last row.
    #[inline(always)]
    pub(crate) const fn new(origin: Square, target: Square, victims: Bitboard) -> Self {
        Self(origin.index() as u64 | (target.index() as u64) << Self::TARGET_SHIFT | victims.bits())
    }

    #[inline(always)]
    pub(crate) const fn with_any_victims(origin: Square, target: Square, victims: Bitboard) -> Self {
        let [(first, first_padding), (second, second_padding)] = Self::PADDING;
        let (middle, ends) = (victims.bits() & Self::BETWEEN_ENDS, victims.bits() & !Self::BETWEEN_ENDS);
        let padding = ends.rotate_left(first) & first_padding | ends.rotate_left(second) & second_padding;
        Self::new(origin, target, Bitboard::raw(middle | padding))
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u64 {
        self.0
    }

    /// Where the piece starts.
    #[inline(always)]
    pub const fn origin(self) -> Square {
        Square::at(self.0 as u32 & 63)
    }

    /// Where the piece ends, which after a capture can be where it started.
    #[inline(always)]
    pub const fn target(self) -> Square {
        Square::at((self.0 >> Self::TARGET_SHIFT) as u32)
    }

    /// The pieces taken.
    #[inline(always)]
    pub const fn victims(self) -> Bitboard {
        let [(first, first_padding), (second, second_padding)] = Self::PADDING;
        let ends = (self.0 & first_padding).rotate_right(first) | (self.0 & second_padding).rotate_right(second);
        Bitboard::from_bits(self.0 & Self::BETWEEN_ENDS | ends)
    }

    /// The pieces taken. Faster than [`victims`](Self::victims), but correct only if all jumps are diagonal.
    #[inline(always)]
    pub(crate) const fn inner_victims(self) -> Bitboard {
        Bitboard::raw(self.0 & Bitboard::INNER.bits())
    }

    /// Whether the move takes a piece.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.0 & Self::BETWEEN_ENDS != 0
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.is_capture() { 'x' } else { '-' };
        write!(f, "{}{separator}{}", self.origin(), self.target())?;
        self.victims().into_iter().try_for_each(|victim| write!(f, "x{victim}"))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A list of moves that dereferences to a slice. It holds 32 moves inline, and more on the heap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(SmallVec<[Move; 32]>);

impl MoveList {
    /// An empty list.
    #[inline(always)]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    /// Adds a move at the end.
    #[inline(always)]
    pub fn push(&mut self, mv: Move) {
        self.0.push(mv);
    }

    /// Empties the list.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Keeps the moves that pass the test, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(Move) -> bool) {
        self.0.retain(|mv| keep(*mv));
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline(always)]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
