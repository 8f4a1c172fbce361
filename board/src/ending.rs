//! How a game ends.

use std::fmt;

use crate::{Side, Variant};

/// The result of a game. It prints as `white-wins`, `black-wins` or `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side has won.
    Win(Side),
    /// Neither side has won.
    Draw,
}

impl Outcome {
    /// The winner, if there is one.
    #[inline(always)]
    pub const fn winner(self) -> Option<Side> {
        if let Self::Win(side) = self { Some(side) } else { None }
    }

    /// The points that a side scores: 2 for a win, 1 for a draw and 0 for a loss.
    #[inline(always)]
    pub fn points(self, side: Side) -> u32 {
        self.winner().map_or(1, |winner| 2 * u32::from(winner == side))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Win(side) => Verdict::Win(side).fmt(f),
            Self::Draw => f.pad("draw"),
        }
    }
}

/// The rule that ends a game. It prints in words, such as `25-move rule`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The side to move has no move, which loses, or in Losing wins.
    NoMove,
    /// A man has been crowned in Breakthrough.
    Crowning,
    /// The same position has occurred for the third time.
    Repetition,
    /// Only kings have moved for 25 moves each, without a capture.
    Moves25,
    /// Three pieces have not beaten a lone king in 16 moves.
    Moves16,
    /// One or two pieces have not beaten a lone king in 5 moves.
    Moves5,
    /// In Frisian, two kings have not beaten one in 7 moves.
    Moves7,
    /// In Frisian, king against king has lasted 2 moves.
    Moves2,
}

impl Reason {
    /// The name in files and messages between programs, such as `no-move`, `repetition` or `25-moves`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NoMove => "no-move",
            Self::Crowning => "crowning",
            Self::Repetition => "repetition",
            Self::Moves25 => "25-moves",
            Self::Moves16 => "16-moves",
            Self::Moves5 => "5-moves",
            Self::Moves7 => "7-moves",
            Self::Moves2 => "2-moves",
        }
    }

    /// The [`Verdict`] for a draw by this rule. Frisian's rules have none of their own and map to the 5-move rule's.
    #[inline(always)]
    pub(crate) const fn nearest_draw(self) -> Verdict {
        match self {
            Self::Repetition => Verdict::DrawRepetition,
            Self::Moves25 => Verdict::Draw25Moves,
            Self::Moves16 => Verdict::Draw16Moves,
            _ => Verdict::Draw5Moves,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMove => f.pad("no move left"),
            _ => f.pad(&self.name().replace("-moves", "-move rule")),
        }
    }
}

/// The end of a game. It prints as its [`Verdict`] in the normal game, and as its [`Outcome`] in another variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ending {
    /// The result of the game.
    pub outcome: Outcome,
    /// The rule that ended the game.
    pub reason: Reason,
    /// The variant that was played.
    pub variant: Variant,
}

impl Ending {
    /// The closest [`Verdict`], a type that has only the endings of the normal game.
    pub const fn verdict(self) -> Verdict {
        match self.outcome {
            Outcome::Win(side) => Verdict::Win(side),
            Outcome::Draw => self.reason.nearest_draw(),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.variant == Variant::Normal { self.verdict().fmt(f) } else { self.outcome.fmt(f) }
    }
}

/// The status of a game. It prints as `ongoing`, `white-wins`, `draw-repetition`, `draw-25-moves` and so on.
///
/// It has only the endings of the normal game. Use [`Ending`] for the exact reason in any variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Play goes on.
    Ongoing,
    /// This side has won.
    Win(Side),
    /// The same position has occurred for the third time.
    DrawRepetition,
    /// Only kings have moved for 25 moves each, without a capture.
    Draw25Moves,
    /// Three pieces have not beaten a lone king in 16 moves.
    Draw16Moves,
    /// One or two pieces have not beaten a lone king in 5 moves.
    Draw5Moves,
}

impl Verdict {
    /// Whether the game has ended.
    pub const fn is_over(self) -> bool {
        !matches!(self, Self::Ongoing)
    }

    /// The winner, if there is one.
    pub const fn winner(self) -> Option<Side> {
        if let Self::Win(side) = self { Some(side) } else { None }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ongoing => "ongoing",
            Self::Win(Side::White) => "white-wins",
            Self::Win(Side::Black) => "black-wins",
            Self::DrawRepetition => "draw-repetition",
            Self::Draw25Moves => "draw-25-moves",
            Self::Draw16Moves => "draw-16-moves",
            Self::Draw5Moves => "draw-5-moves",
        })
    }
}
