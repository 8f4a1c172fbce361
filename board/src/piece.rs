//! Sides and pieces.

use std::fmt;

use crate::Bitboard;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Starts on 31-50 and moves first.
    White,
    /// Starts on 1-20.
    Black,
}

impl Side {
    /// White, then Black.
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// The other player.
    #[inline(always)]
    pub const fn opponent(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    /// The far row, where this side's men are crowned.
    #[inline(always)]
    pub const fn crowning_row(self) -> Bitboard {
        match self {
            Self::White => Bitboard::row(0),
            Self::Black => Bitboard::row(9),
        }
    }

    pub(crate) const fn letter(self) -> char {
        match self {
            Self::White => 'W',
            Self::Black => 'B',
        }
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| side.letter() == letter.to_ascii_uppercase())
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::White => "White",
            Self::Black => "Black",
        })
    }
}

/// Whether a piece has been crowned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rank {
    /// Steps forward, and captures in every direction.
    Man,
    /// Moves and captures any distance along the diagonals.
    King,
}

/// A man or king of either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The side that owns the piece.
    pub side: Side,
    /// Man or king.
    pub rank: Rank,
}
