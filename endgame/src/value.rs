//! What a table knows of a position.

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

/// The worth of a freshly set-up position to the side to move. More is better, so the best move is a maximum of bytes.
///
/// | byte | meaning |
/// |---|---|
/// | 0 | no position: two pieces share a square |
/// | 1 + d | loss at a distance of d plies |
/// | 63, 64, 65 | a loss that a rule turns into a draw, a draw, a win that a rule turns into a draw |
/// | 127 - d | win at a distance of d plies |
///
/// A distance of 61 stands for any beyond [`LONGEST`](Self::LONGEST).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub u8);

/// Marks a byte whose value no quiet move can change, and which files leave out: a capture is due, or it is no
/// position. A marked byte exceeds every value, so it survives any maximum.
pub const FORCED: u8 = 0x80;

impl Value {
    pub const NONE: Self = Self(0);
    pub const NO_MOVE: Self = Self::loss(0);
    pub(crate) const BLESSED_LOSS: Self = Self(63);
    pub const DRAW: Self = Self(64);
    pub(crate) const CURSED_WIN: Self = Self(65);
    pub const BEST: Self = Self::win(1);
    pub const LONGEST: u8 = 60;
    /// Every result, with any distance as 1, from the worst.
    pub const RESULTS: [Self; 5] = [Self::loss(1), Self::BLESSED_LOSS, Self::DRAW, Self::CURSED_WIN, Self::BEST];
    pub(crate) const FAR_WIN: Self = Self::win(Self::LONGEST + 1);

    pub(crate) const fn loss(distance: u8) -> Self {
        Self(1 + distance)
    }

    pub(crate) const fn win(distance: u8) -> Self {
        Self(127 - distance)
    }

    #[inline(always)]
    pub const fn unmarked(byte: u8) -> Self {
        Self(byte & !FORCED)
    }

    /// The same result and distance for the other side.
    #[inline(always)]
    pub(crate) const fn mirrored(self) -> Self {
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

    /// The distance of a win or loss that no rule prevents.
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

    /// The same result at another distance, if it has one.
    #[inline(always)]
    pub fn at_distance(self, distance: u8) -> Self {
        let distance = distance.min(Self::LONGEST + 1);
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
