//! The values that tables hold: WDL, and a distance for wins and losses.

use std::fmt;

use damier_board::{Outcome, Side};

/// Win, draw or loss: the result of best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    Loss,
    Draw,
    Win,
}

impl Wdl {
    /// The same result for the other side.
    pub const fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }

    /// How the game ends if this is the result for `mover`.
    pub const fn for_game(self, mover: Side) -> Outcome {
        match self {
            Self::Loss => Outcome::Win(mover.opponent()),
            Self::Draw => Outcome::Draw,
            Self::Win => Outcome::Win(mover),
        }
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

/// A position's value for the side to move, with all draw counts at zero. A higher byte is a better value.
///
/// | byte | meaning |
/// |---|---|
/// | 0 | illegal: two pieces share a square |
/// | 1 + d | loss at a distance of d plies |
/// | 63, 64, 65 | blessed loss, draw, cursed win (a draw rule turns the loss and the win into draws) |
/// | 127 - d | win at a distance of d plies |
///
/// A distance of 61 stands for any distance beyond [`MAX_DISTANCE`](Self::MAX_DISTANCE).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub u8);

/// The builder's flag on an entry that files leave out and no quiet move can change: the position has a capture, or is
/// illegal. A flagged byte is greater than every value, so taking a maximum never overwrites it.
pub const NOT_STORED: u8 = 0x80;

impl Value {
    pub const ILLEGAL: Self = Self(0);
    pub const NO_MOVE: Self = Self::loss(0);
    pub(crate) const BLESSED_LOSS: Self = Self(63);
    pub const DRAW: Self = Self(64);
    pub(crate) const CURSED_WIN: Self = Self(65);
    pub const BEST: Self = Self::win(1);
    pub const MAX_DISTANCE: u8 = 60;
    /// The five WDL values from worst to best, with the distance of the win and the loss set to 1.
    pub const ALL_WDL: [Self; 5] = [Self::loss(1), Self::BLESSED_LOSS, Self::DRAW, Self::CURSED_WIN, Self::BEST];
    pub(crate) const FAR_WIN: Self = Self::win(Self::MAX_DISTANCE + 1);

    pub(crate) const fn loss(distance: u8) -> Self {
        Self(1 + distance)
    }

    pub(crate) const fn win(distance: u8) -> Self {
        Self(127 - distance)
    }

    #[inline(always)]
    pub const fn unflagged(byte: u8) -> Self {
        Self(byte & !NOT_STORED)
    }

    /// The same result and distance from the other side's point of view.
    #[inline(always)]
    pub(crate) const fn negated(self) -> Self {
        Self((2 * Self::DRAW.0).wrapping_sub(self.0))
    }

    #[inline(always)]
    pub fn ignoring_rules(self) -> Wdl {
        match self.cmp(&Self::DRAW) {
            std::cmp::Ordering::Less => Wdl::Loss,
            std::cmp::Ordering::Equal => Wdl::Draw,
            std::cmp::Ordering::Greater => Wdl::Win,
        }
    }

    /// The distance of a win or loss. Draws, cursed wins and blessed losses have none.
    #[inline(always)]
    pub fn distance(self) -> Option<u8> {
        if self > Self::CURSED_WIN {
            Some(Self::win(0).0.wrapping_sub(self.0))
        } else if self < Self::BLESSED_LOSS {
            Some(self.0.wrapping_sub(Self::loss(0).0))
        } else {
            None
        }
    }

    /// The same win or loss at another distance. A value with no distance is unchanged.
    #[inline(always)]
    pub fn at_distance(self, distance: u8) -> Self {
        let distance = distance.min(Self::MAX_DISTANCE + 1);
        if self > Self::CURSED_WIN {
            Self::win(distance)
        } else if self < Self::BLESSED_LOSS {
            Self::loss(distance)
        } else {
            self
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.ignoring_rules(), self.distance()) {
            (outcome, Some(distance)) => write!(f, "a {outcome} at distance {distance}"),
            (Wdl::Draw, None) => write!(f, "a draw"),
            (outcome, None) => write!(f, "a {outcome} that a rule makes a draw"),
        }
    }
}
