//! What a table knows of a position, and how that follows from the position's successors.

use std::fmt;

/// The result of best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Outcome {
    /// The same result for the other side.
    pub const fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl fmt::Display for Outcome {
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value(pub u8);

/// Marks a byte whose value no quiet move can change, and which files leave out: a capture is due, or it is no
/// position. A marked byte exceeds every value, so it survives any maximum.
pub(super) const FORCED: u8 = 0x80;

impl Value {
    pub const NONE: Self = Self(0);
    pub const NO_MOVE: Self = Self::loss(0);
    const SAVED_LOSS: Self = Self(63);
    pub const DRAW: Self = Self(64);
    const SPOILED_WIN: Self = Self(65);
    pub const BEST: Self = Self::win(1);
    pub const LONGEST: u8 = 60;

    const fn loss(distance: u8) -> Self {
        Self(1 + distance)
    }

    const fn win(distance: u8) -> Self {
        Self(127 - distance)
    }

    #[inline(always)]
    pub const fn unmarked(byte: u8) -> Self {
        Self(byte & !FORCED)
    }

    #[inline(always)]
    pub fn ignoring_rules(self) -> Outcome {
        match self.cmp(&Self::DRAW) {
            std::cmp::Ordering::Less => Outcome::Loss,
            std::cmp::Ordering::Equal => Outcome::Draw,
            std::cmp::Ordering::Greater => Outcome::Win,
        }
    }

    /// The distance of a win or loss that no rule prevents.
    #[inline(always)]
    pub fn distance(self) -> Option<u8> {
        if self > Self::SPOILED_WIN {
            Some(Self::win(0).0.wrapping_sub(self.0))
        } else if self < Self::SAVED_LOSS {
            Some(self.0.wrapping_sub(Self::loss(0).0))
        } else {
            None
        }
    }

    /// The same result at another distance, if it has one.
    #[inline(always)]
    pub fn at_distance(self, distance: u8) -> Self {
        let distance = distance.min(Self::LONGEST);
        if self > Self::SPOILED_WIN {
            Self::win(distance)
        } else if self < Self::SAVED_LOSS {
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
            (Outcome::Draw, None) => write!(f, "a draw"),
            (outcome, None) => write!(f, "a {outcome} that a rule makes a draw"),
        }
    }
}

/// The rule that limits play with some material, and so what its distances count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Clock {
    /// The longest distance that still wins.
    pub limit: u8,
    /// Whether distances run to the end of the game, rather than to the next capture or move by a man.
    pub runs_to_the_end: bool,
}

impl Clock {
    /// The worth of a king's quiet move that leaves the opponent with `reply`. It has no branch once vectorised.
    #[inline(always)]
    pub fn after_king_move(self, reply: Value) -> Value {
        let mirrored = (2 * Value::DRAW.0).wrapping_sub(reply.0);
        if reply == Value::NONE {
            Value::NONE
        } else if reply.0 <= self.limit {
            Value(mirrored.wrapping_sub(1))
        } else if mirrored <= self.limit {
            Value(mirrored.wrapping_add(1))
        } else {
            Value(mirrored.clamp(Value::SAVED_LOSS.0, Value::SPOILED_WIN.0))
        }
    }

    /// The distance up to which replies to a conversion need not be told apart.
    #[inline(always)]
    pub const fn enough_after_conversion(self) -> u8 {
        if self.runs_to_the_end { 0 } else { Value::LONGEST }
    }

    /// The worth of a capture or a man's move that leaves the opponent with `reply`.
    #[inline(always)]
    pub fn after_conversion(self, reply: Value) -> Value {
        if self.runs_to_the_end || reply == Value::NONE {
            self.after_king_move(reply)
        } else {
            Value((2 * Value::DRAW.0).wrapping_sub(reply.0)).at_distance(1)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_grows_until_the_limit_makes_it_a_draw() {
        let clock = Clock { limit: 10, runs_to_the_end: true };
        assert_eq!(clock.after_king_move(Value::NO_MOVE), Value::win(1));
        assert_eq!(clock.after_king_move(Value::win(9)), Value::loss(10));
        assert_eq!(clock.after_conversion(Value::loss(9)), Value::win(10));
        assert_eq!(clock.after_conversion(Value::loss(10)), Value::SPOILED_WIN);
        assert_eq!(clock.after_king_move(Value::win(10)), Value::SAVED_LOSS);
        assert_eq!(clock.after_king_move(Value::SAVED_LOSS), Value::SPOILED_WIN);
        assert_eq!(clock.after_king_move(Value::DRAW), Value::DRAW);
    }

    #[test]
    fn a_conversion_restarts_the_count_of_king_moves() {
        let clock = Clock { limit: 50, runs_to_the_end: false };
        assert_eq!(clock.after_conversion(Value::loss(50)), Value::win(1));
        assert_eq!(clock.after_conversion(Value::SPOILED_WIN), Value::SAVED_LOSS);
    }
}
