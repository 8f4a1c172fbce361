//! Sets of squares, and the diagonal steps between them.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub};

use crate::Square;

/// A set of squares.
///
/// Each pair of rows takes 13 bits, three of which are unused padding. With that padding a diagonal step is a shift by
/// 6 or 7 and an orthogonal one a shift by 1 or 13, and no step wraps around the edge.
///
/// ```text
///    0   1   2   3   4        squares 1-5
///  6   7   8   9  10          squares 6-10
///   13  14  15  16  17        squares 11-15
///  ...
/// 58  59  60  61  62          squares 46-50
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(u64);

/// A diagonal direction as White sees the board: up is towards squares 1-5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From 28 to 22.
    UpLeft,
    /// From 28 to 23.
    UpRight,
    /// From 28 to 32.
    DownLeft,
    /// From 28 to 33.
    DownRight,
}

impl Direction {
    /// The four diagonals.
    pub const DIAGONALS: [Self; 4] = [Self::UpLeft, Self::UpRight, Self::DownLeft, Self::DownRight];

    /// The number that one step in this direction adds to a bit index.
    #[inline(always)]
    pub const fn offset(self) -> i32 {
        match self {
            Self::UpLeft => -7,
            Self::UpRight => -6,
            Self::DownLeft => 6,
            Self::DownRight => 7,
        }
    }
}

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// All 50 squares.
    pub const ALL: Self = Self::in_every_row_pair(0b111_1101_1111);
    /// The squares that are not on an edge, which are the only ones where a piece can be jumped diagonally.
    pub(crate) const INNER: Self = Self(Self::in_every_row_pair(0b111_1000_1111).0 & !Self::row(0).0 & !Self::row(9).0);

    const fn in_every_row_pair(pattern: u64) -> Self {
        Self(pattern | pattern << 13 | pattern << 26 | pattern << 39 | pattern << 52)
    }

    #[inline(always)]
    pub(crate) const fn raw(bits: u64) -> Self {
        Self(bits)
    }

    /// The squares whose bits are set. Padding bits are dropped.
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// One bit for each square, at [`Square::index`].
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The five squares of a row, from row 0 (squares 1-5) to row 9. A higher row gives the empty set.
    #[inline(always)]
    pub const fn row(row: u32) -> Self {
        if row < 10 { Self(0b1_1111 << (13 * (row / 2) + 6 * (row % 2))) } else { Self::EMPTY }
    }

    /// Whether the set is empty.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has at least one square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether the square is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 == 1
    }

    /// The square with the lowest number.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.0 == 0 { None } else { Some(Square::at(self.0.trailing_zeros())) }
    }

    /// Every square moved one step; those that leave the board are dropped.
    #[inline(always)]
    pub const fn step(self, direction: Direction) -> Self {
        Self::from_bits(shift(self.0, direction.offset()))
    }

    /// The set rotated by 180 degrees, so that square `n` becomes square `51 - n`.
    #[inline(always)]
    pub const fn turned(self) -> Self {
        Self(self.0.reverse_bits() >> 1)
    }
}

#[inline(always)]
pub(crate) const fn shift(bits: u64, offset: i32) -> u64 {
    if offset < 0 { bits >> -offset } else { bits << offset }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assigning_method:ident) => {
        impl $operator for Bitboard {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline(always)]
            fn $assigning_method(&mut self, other: Self) {
                self.0.$assigning_method(other.0);
            }
        }
    };
}
set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);

/// The squares of the first set that are not in the second.
impl Sub for Bitboard {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Not for Bitboard {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}

/// The squares of a [`Bitboard`], ascending.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Squares {}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bitboard())
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
