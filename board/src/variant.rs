//! The six variants, their names, and the rules in which they differ.

use std::fmt;
use std::str::FromStr;

use crate::notation::excerpt;
use crate::{Bitboard, Position, Side};

/// A variant of draughts on the 10x10 board. A [`Position`] carries its variant, which decides all its rules.
///
/// It prints as its [`name`](Self::name), and parses from any name that people and programs give it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// International draughts.
    #[default]
    Normal,
    /// A king that takes a king last must stop right behind it.
    Killer,
    /// The first crowning wins.
    Breakthrough,
    /// The side that cannot move wins.
    Losing,
    /// Pieces also capture along rows and columns.
    Frisian,
    /// Frisian with five men a side.
    Frysk,
}

/// The error for a text that is not the name of a variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is no variant: choose normal, killer, breakthrough, losing, frisian or frysk")]
pub struct UnknownVariant(String);

impl Variant {
    /// Every variant, the normal game first.
    pub const ALL: &[Self] =
        &[Self::Normal, Self::Killer, Self::Breakthrough, Self::Losing, Self::Frisian, Self::Frysk];

    /// The name in flags and files: `normal`, `killer`, `breakthrough`, `losing`, `frisian` or `frysk`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Killer => "killer",
            Self::Breakthrough => "breakthrough",
            Self::Losing => "losing",
            Self::Frisian => "frisian",
            Self::Frysk => "frysk",
        }
    }

    /// The name in English prose, such as `Frysk!`.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Normal => "International",
            Self::Killer => "Killer",
            Self::Breakthrough => "Breakthrough",
            Self::Losing => "Losing",
            Self::Frisian => "Frisian",
            Self::Frysk => "Frysk!",
        }
    }

    /// The value of Hub's `variant` parameter. Frysk! is `frisian` there, as only its initial position differs.
    pub const fn hub_name(self) -> &'static str {
        match self {
            Self::Breakthrough => "bt",
            _ => self.plays_like().name(),
        }
    }

    /// The key on lidraughts, which does not host Killer.
    pub const fn lidraughts_key(self) -> Option<&'static str> {
        match self {
            Self::Normal => Some("standard"),
            Self::Killer => None,
            Self::Losing => Some("antidraughts"),
            _ => Some(self.name()),
        }
    }

    /// The number in PDN's `GameType` tag. Killer has none, and those above 90 are lidraughts' own.
    pub const fn game_type(self) -> Option<u32> {
        match self {
            Self::Normal => Some(20),
            Self::Killer => None,
            Self::Breakthrough => Some(96),
            Self::Losing => Some(98),
            Self::Frisian => Some(40),
            Self::Frysk => Some(97),
        }
    }

    /// The variant with this [`game_type`](Self::game_type). lidraughts' 99 is the normal game from a set-up position.
    pub fn from_game_type(number: u32) -> Option<Self> {
        let numbered = Self::ALL.iter().copied().find(|variant| variant.game_type() == Some(number));
        numbered.or((number == 99).then_some(Self::Normal))
    }

    /// The initial position.
    pub const fn start(self) -> Position {
        match self {
            Self::Frysk => Position::symmetric(Bitboard::row(0)).with_variant(self),
            _ => Position::START.with_variant(self),
        }
    }

    /// The variant whose rules, network and tables this one uses: Frisian for Frysk!, and otherwise itself.
    #[inline(always)]
    pub const fn plays_like(self) -> Self {
        if matches!(self, Self::Frysk) { Self::Frisian } else { self }
    }

    /// The winner when `side` is to move and has no legal move.
    #[inline(always)]
    pub const fn winner_without_move(self, side: Side) -> Side {
        if self.material_is_asset() { side.opponent() } else { side }
    }

    /// Whether having more pieces and moves is an advantage, as it is in every variant but Losing.
    #[inline(always)]
    pub const fn material_is_asset(self) -> bool {
        !matches!(self, Self::Losing)
    }

    /// Whether the first king wins the game.
    #[inline(always)]
    pub const fn ends_at_crowning(self) -> bool {
        matches!(self, Self::Breakthrough)
    }

    /// Whether a king that takes a king last must stop right behind it.
    #[inline(always)]
    pub const fn halts_behind_king(self) -> bool {
        matches!(self, Self::Killer)
    }

    /// Whether captures also run along rows and columns, and rank by the value of their victims.
    #[inline(always)]
    pub const fn captures_orthogonally(self) -> bool {
        matches!(self, Self::Frisian | Self::Frysk)
    }

    /// Whether a side with a man may move one king only three times in a row: see [`Position::king_streak`].
    #[inline(always)]
    pub const fn limits_king_streaks(self) -> bool {
        matches!(self, Self::Frisian | Self::Frysk)
    }

    /// Whether a game can end in a draw.
    #[inline(always)]
    pub const fn has_draws(self) -> bool {
        !self.ends_at_crowning()
    }

    /// Whether a position's third occurrence is a draw. In Frisian it is not, so a game there can go on for ever.
    #[inline(always)]
    pub const fn draws_by_repetition(self) -> bool {
        matches!(self, Self::Normal | Self::Killer | Self::Losing)
    }

    /// Whether the 25-, 16- and 5-move rules apply, and with them the clauses of [`Rules`](crate::Rules).
    #[inline(always)]
    pub const fn has_fmjd_counts(self) -> bool {
        matches!(self, Self::Normal)
    }

    /// Whether Frisian's draw rules apply: two kings have 7 moves to beat a lone king, and one king has 2.
    #[inline(always)]
    pub const fn has_frisian_counts(self) -> bool {
        matches!(self, Self::Frisian | Self::Frysk)
    }

    /// The inverse of `as u8`.
    #[inline(always)]
    pub(crate) const fn from_index(index: u8) -> Self {
        match index {
            0 => Self::Normal,
            1 => Self::Killer,
            2 => Self::Breakthrough,
            3 => Self::Losing,
            4 => Self::Frisian,
            _ => Self::Frysk,
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads our names, Hub's and lidraughts', in either letter case, with any punctuation and a closing "draughts".
impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(text: &str) -> Result<Self, UnknownVariant> {
        let letters = text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        match letters.strip_suffix("draughts").unwrap_or(&letters) {
            "standard" | "international" | "fromposition" => Ok(Self::Normal),
            "bt" => Ok(Self::Breakthrough),
            "anti" | "giveaway" => Ok(Self::Losing),
            name => {
                let named = Self::ALL.iter().copied().find(|variant| variant.name() == name);
                named.ok_or_else(|| UnknownVariant(excerpt(text)))
            }
        }
    }
}
