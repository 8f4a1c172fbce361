//! The 50 dark squares.

use std::fmt;

use crate::Bitboard;

/// A dark square, held as its bit index in a [`Bitboard`]. Squares sort by their numbers, 1 to 50.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square with this number, if it is within 1-50.
    pub const fn from_number(number: u32) -> Option<Self> {
        if number < 1 || number > 50 {
            return None;
        }
        let (pair, offset) = ((number - 1) / 10, (number - 1) % 10);
        Some(Self((13 * pair + offset + offset / 5) as u8))
    }

    /// The square at this bit index, or `None` for a padding bit.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < 64 && Bitboard::ALL.bits() >> index & 1 == 1 { Some(Self(index as u8)) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn at(index: u32) -> Self {
        Self(index as u8)
    }

    /// The number in draughts notation, 1 to 50.
    #[inline]
    pub const fn number(self) -> u32 {
        let (pair, offset) = (self.0 as u32 / 13, self.0 as u32 % 13);
        10 * pair + offset - offset / 6 + 1
    }

    /// The bit index, below 64.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop the bounds check of a 64-entry table.
        self.0 as usize & 63
    }

    /// The row, from 0 (squares 1-5, Black's side) to 9.
    #[inline]
    pub const fn row(self) -> u32 {
        (self.number() - 1) / 5
    }

    /// The column as White sees it, from 0 (left) to 9.
    #[inline]
    pub const fn column(self) -> u32 {
        2 * ((self.number() - 1) % 5) + 1 - self.row() % 2
    }

    /// The square that this one becomes when the board is rotated by 180 degrees.
    #[inline(always)]
    pub const fn turned(self) -> Self {
        Self(62 - self.0)
    }

    /// The set that holds only this square.
    #[inline(always)]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard::raw(1 << self.index())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
