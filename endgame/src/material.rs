//! How many kings and men each side has.

use std::fmt;
use std::str::FromStr;

use damier_board::{Position, Side};

use crate::metric::Metric;
use crate::{Family, MAX_PIECES};

/// One side's piece counts. The derived order decides which side is stronger: more pieces, then more kings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SideMaterial {
    pieces: u32,
    kings: u32,
}

const LONE_KING: SideMaterial = SideMaterial { pieces: 1, kings: 1 };

impl SideMaterial {
    const fn men(self) -> u32 {
        self.pieces - self.kings
    }

    const fn can_become(self, other: Self) -> bool {
        other.pieces <= self.pieces && other.men() <= self.men()
    }
}

/// The piece counts of a table, and its [`Family`]. It is written as four digits, for White's kings and men and then
/// Black's. The family's name comes first, unless it is the normal game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    family: Family,
    white: SideMaterial,
    black: SideMaterial,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MaterialError {
    #[error("{0:?} is no material: give four digits, for White's kings and men and Black's kings and men, as in 1111")]
    NotFourDigits(String),
    #[error("each side needs a piece")]
    EmptySide,
    #[error("{0} pieces are too many: tables have at most {MAX_PIECES}")]
    TooMany(u32),
    #[error("{0} pieces are too many: {1} tables have at most {max}", max = .1.max_pieces())]
    TooManyIn(u32, Family),
}

impl Material {
    /// One more than the greatest [`key`](Self::key).
    pub const KEYS: usize = Family::ALL.len() * MAX_PIECES.pow(4) as usize;

    pub fn from_digits(digits: [u8; 4]) -> Result<Self, MaterialError> {
        let side = |kings: u8, men: u8| SideMaterial { pieces: u32::from(kings) + u32::from(men), kings: kings.into() };
        let (white, black) = (side(digits[0], digits[1]), side(digits[2], digits[3]));
        let material = Self { family: Family::Normal, white, black };
        if material.white.pieces == 0 || material.black.pieces == 0 {
            Err(MaterialError::EmptySide)
        } else if material.pieces() > MAX_PIECES {
            Err(MaterialError::TooMany(material.pieces()))
        } else {
            Ok(material)
        }
    }

    /// The same pieces in another family.
    pub fn in_family(self, family: Family) -> Result<Self, MaterialError> {
        let fits = self.pieces() <= family.max_pieces();
        fits.then(|| Self::new(family, self.white, self.black)).ok_or(MaterialError::TooManyIn(self.pieces(), family))
    }

    /// A lidraughts material in which no capture can restart a count becomes the normal game's, to share its table.
    #[inline(always)]
    fn new(family: Family, white: SideMaterial, black: SideMaterial) -> Self {
        let material = Self { family, white, black };
        let is_normal = family == Family::Lidraughts && !material.metric().is_restarted_by_captures();
        if is_normal { Self { family: Family::Normal, ..material } } else { material }
    }

    #[inline(always)]
    pub const fn family(self) -> Family {
        self.family
    }

    pub fn digits(self) -> [u8; 4] {
        [self.white.kings, self.white.men(), self.black.kings, self.black.men()].map(|count| count as u8)
    }

    #[inline(always)]
    pub fn of(family: Family, position: &Position) -> Self {
        let count_of = |side| {
            let pieces = position.pieces(side);
            SideMaterial { pieces: pieces.count(), kings: (pieces & position.kings()).count() }
        };
        Self::new(family, count_of(Side::White), count_of(Side::Black))
    }

    /// The position as it is stored, flipped if need be so that White is the stronger side, and its material.
    #[inline(always)]
    pub fn oriented(family: Family, position: &Position) -> (Position, Self) {
        let material = Self::of(family, position);
        if material.is_stored() { (*position, material) } else { (position.turned(), material.swapped()) }
    }

    /// Every stored material of up to `pieces` pieces, each after all the materials that it leads to.
    pub fn up_to(family: Family, pieces: u32) -> Vec<Self> {
        let sides = || (1..MAX_PIECES).flat_map(|pieces| (0..=pieces).map(move |kings| SideMaterial { pieces, kings }));
        let mut materials: Vec<Self> = sides()
            .flat_map(|white| sides().map(move |black| Self::new(family, white, black)))
            .filter(|material| material.is_stored() && material.pieces() <= pieces.min(family.max_pieces()))
            .collect();
        materials.sort_by_key(|material| (material.pieces(), material.men()));
        materials
    }

    #[inline(always)]
    pub const fn pieces(self) -> u32 {
        self.white.pieces + self.black.pieces
    }

    pub const fn men(self) -> u32 {
        self.white.men() + self.black.men()
    }

    #[inline(always)]
    pub fn is_stored(self) -> bool {
        self.white >= self.black
    }

    #[inline(always)]
    pub const fn swapped(self) -> Self {
        Self { white: self.black, black: self.white, ..self }
    }

    /// Whether captures and crownings can lead to `other`, with either colours.
    pub fn can_become(self, other: Self) -> bool {
        [other, other.swapped()].iter().any(|to| self.white.can_become(to.white) && self.black.can_become(to.black))
    }

    /// The material key: a small number, unique to this material, that indexes arrays of tables.
    #[inline(always)]
    pub fn key(self) -> usize {
        let counts = [self.white.pieces, self.white.kings, self.black.pieces, self.black.kings];
        counts.iter().fold(self.family as u32, |key, &count| key * MAX_PIECES + count) as usize
    }

    /// The way in which this material's tables measure distances.
    #[inline(always)]
    pub fn metric(self) -> Metric {
        match (self.white, self.black) {
            (side, LONE_KING) | (LONE_KING, side) => Metric::of(self.family, side.pieces, side.kings),
            _ => Metric::of(self.family, 0, 0),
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
        if self.family != Family::Normal {
            write!(f, "{}-", self.family)?;
        }
        self.digits().iter().try_for_each(|digit| write!(f, "{digit}"))
    }
}
