//! What a position is worth.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// The worth of a position to the side to move, in hundredths of a man, on the scale that Hub clients decode: 10,000
/// minus the plies for a forced win, 9,000 minus the plies for a tablebase win, and otherwise within ±8,000.
///
/// It prints in men, with two decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const MAN: Self = Self(100);
    /// The highest score that is not a proven win.
    pub const MAX_EVALUATION: Self = Self(8000);
    /// Beyond every score that a search returns.
    pub const INFINITE: Self = Self(Self::WIN + 1);

    const WIN: i32 = 10_000;
    const TABLE_WIN: i32 = 9000;

    #[inline(always)]
    pub const fn new(hundredths: i32) -> Self {
        Self(hundredths)
    }

    /// A forced win in this many plies.
    #[inline(always)]
    pub const fn win_in(plies: usize) -> Self {
        Self(Self::WIN - plies as i32)
    }

    /// A tablebase win that is reached in this many plies.
    #[inline(always)]
    pub const fn table_win_in(plies: usize) -> Self {
        Self(Self::TABLE_WIN - plies as i32)
    }

    #[inline(always)]
    pub const fn hundredths(self) -> i32 {
        self.0
    }

    pub fn men(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// Whether a win is proven, by force or by the tables.
    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 > Self::MAX_EVALUATION.0
    }

    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_EVALUATION.0
    }

    /// Whether a win or a loss is proven.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_EVALUATION.0
    }

    /// The plies until one side has no move, for a win or loss that the search has seen to its end.
    pub const fn plies_to_end(self) -> Option<u32> {
        if self.0.abs() > Self::TABLE_WIN { Some((Self::WIN - self.0.abs()).unsigned_abs()) } else { None }
    }

    /// A win or loss with its distance counted from `plies` later in the game (or earlier, if negative). The
    /// transposition table counts from the node, and the search from the root.
    #[inline(always)]
    pub(crate) const fn shifted_by_plies(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 + self.0.signum() * plies) } else { self }
    }
}

impl Neg for Score {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// Adds a margin in hundredths of a man.
impl Add<i32> for Score {
    type Output = Self;
    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;
    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

/// The margin between two scores.
impl Sub for Score {
    type Output = i32;
    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.unsigned_abs();
        f.pad_integral(self.0 >= 0, "", &format!("{}.{:02}", size / 100, size % 100))
    }
}
