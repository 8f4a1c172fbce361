//! How many kings and men each side has.

use std::fmt;
use std::str::FromStr;

use damier_board::{DrawCounters, Position, Side};

use super::MOST_PIECES;
use super::value::{Clock, Value};

/// One side's pieces. The order is that of strength: by number, then by kings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Force {
    pieces: u32,
    kings: u32,
}

impl Force {
    const LONE_KING: Self = Self { pieces: 1, kings: 1 };

    const fn men(self) -> u32 {
        self.pieces - self.kings
    }

    const fn can_become(self, other: Self) -> bool {
        other.pieces <= self.pieces && other.men() <= self.men()
    }
}

/// The pieces of a table. It is written as four digits: White's kings and men, then Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    white: Force,
    black: Force,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MaterialError {
    #[error("{0:?} is no material: give four digits, for White's kings and men and Black's kings and men, as in 1111")]
    NotFourDigits(String),
    #[error("each side needs a piece")]
    EmptySide,
    #[error("{0} pieces are too many: tables have at most {MOST_PIECES}")]
    TooMany(u32),
}

impl Material {
    /// One more than the greatest [`key`](Self::key).
    pub(super) const KEYS: usize = MOST_PIECES.pow(4) as usize;

    pub(super) fn from_digits(digits: [u8; 4]) -> Result<Self, MaterialError> {
        let force = |kings: u8, men: u8| Force { pieces: u32::from(kings) + u32::from(men), kings: kings.into() };
        let material = Self { white: force(digits[0], digits[1]), black: force(digits[2], digits[3]) };
        if material.white.pieces == 0 || material.black.pieces == 0 {
            Err(MaterialError::EmptySide)
        } else if material.pieces() > MOST_PIECES {
            Err(MaterialError::TooMany(material.pieces()))
        } else {
            Ok(material)
        }
    }

    pub(super) fn digits(self) -> [u8; 4] {
        [self.white.kings, self.white.men(), self.black.kings, self.black.men()].map(|count| count as u8)
    }

    #[inline(always)]
    pub(super) fn of(position: &Position) -> Self {
        let force = |side| {
            let pieces = position.pieces(side);
            Force { pieces: pieces.count(), kings: (pieces & position.kings()).count() }
        };
        Self { white: force(Side::White), black: force(Side::Black) }
    }

    /// The same game with the stronger side as White, and its material.
    #[inline(always)]
    pub(super) fn oriented(position: &Position) -> (Position, Self) {
        let material = Self::of(position);
        if material.is_stored() { (*position, material) } else { (position.turned(), material.swapped()) }
    }

    /// Every stored material of up to `pieces` pieces, each after all that it can turn into.
    pub(super) fn up_to(pieces: u32) -> Vec<Self> {
        let forces = || (1..MOST_PIECES).flat_map(|pieces| (0..=pieces).map(move |kings| Force { pieces, kings }));
        let mut materials: Vec<Self> = forces()
            .flat_map(|white| forces().map(move |black| Self { white, black }))
            .filter(|material| material.is_stored() && material.pieces() <= pieces.min(MOST_PIECES))
            .collect();
        materials.sort_by_key(|material| (material.pieces(), material.men()));
        materials
    }

    #[inline(always)]
    pub const fn pieces(self) -> u32 {
        self.white.pieces + self.black.pieces
    }

    pub(super) const fn men(self) -> u32 {
        self.white.men() + self.black.men()
    }

    #[inline(always)]
    pub(super) fn is_stored(self) -> bool {
        self.white >= self.black
    }

    #[inline(always)]
    pub(super) const fn swapped(self) -> Self {
        Self { white: self.black, black: self.white }
    }

    /// Whether captures and crownings can lead to `other`, with either colours.
    pub(super) fn can_become(self, other: Self) -> bool {
        [other, other.swapped()].iter().any(|to| self.white.can_become(to.white) && self.black.can_become(to.black))
    }

    /// A small number that is this material's alone.
    #[inline(always)]
    pub(super) fn key(self) -> usize {
        let counts = [self.white.pieces, self.white.kings, self.black.pieces, self.black.kings];
        counts.iter().fold(0, |key, &count| key * MOST_PIECES + count) as usize
    }

    #[inline(always)]
    pub(super) fn clock(self) -> Clock {
        let to_the_end = |limit: u32| Clock { limit: limit as u8, runs_to_the_end: true };
        let against_lone_king = match (self.white, self.black) {
            (others, Force::LONE_KING) | (Force::LONE_KING, others) => Some((others.pieces, others.kings)),
            _ => None,
        };
        match against_lone_king {
            Some((1 | 2, 1..)) => to_the_end(DrawCounters::TWO_PLIES_LIMIT),
            Some((3, 1..)) => to_the_end(DrawCounters::THREE_PLIES_LIMIT),
            // No count starts here, but one may still be running from before the lone king took the other king.
            Some((1 | 2, 0)) => to_the_end(Value::LONGEST.into()),
            _ => Clock { limit: DrawCounters::KING_PLIES_LIMIT as u8, runs_to_the_end: false },
        }
    }
}

impl FromStr for Material {
    type Err = MaterialError;

    fn from_str(text: &str) -> Result<Self, MaterialError> {
        match <[u8; 4]>::try_from(text.trim().as_bytes()) {
            Ok(digits) if digits.iter().all(u8::is_ascii_digit) => Self::from_digits(digits.map(|digit| digit - b'0')),
            _ => Err(MaterialError::NotFourDigits(text.to_owned())),
        }
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.digits().iter().try_for_each(|digit| write!(f, "{digit}"))
    }
}
