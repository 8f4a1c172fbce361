//! The clauses of the normal game's draw rules that organisers choose.

use std::fmt;
use std::str::FromStr;

use crate::Variant;
use crate::notation::excerpt;

/// The optional clauses of the normal game's rules. All are off by default, and other variants ignore them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    long_diagonal: bool,
    draw_rules: DrawRules,
}

/// Which body's rules decide how moves against a lone king are counted. It prints and parses as `fmjd` or `lidraughts`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawRules {
    /// A count that has started runs to the end of the game.
    #[default]
    Fmjd,
    /// A count stops when its material changes: a capture that leaves two pieces against one gives them 5 new moves.
    Lidraughts,
}

/// The error for a text that is not the name of any [`DrawRules`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" names no draw rules: choose fmjd or lidraughts")]
pub struct UnknownDrawRules(String);

impl Rules {
    /// The number of bits that [`packed`](Self::packed) uses.
    pub(crate) const BITS: u32 = 2;

    /// With the clause of the FMJD's 2024 text: three pieces get only 5 more moves against a lone king from the first
    /// position in which that king has the long diagonal to itself, even if it then leaves it.
    pub const fn with_long_diagonal(self, on: bool) -> Self {
        Self { long_diagonal: on, ..self }
    }

    /// The same rules with these [`DrawRules`].
    pub const fn with_draw_rules(self, draw_rules: DrawRules) -> Self {
        Self { draw_rules, ..self }
    }

    /// Whether the [clause of the long diagonal](Self::with_long_diagonal) applies.
    #[inline(always)]
    pub const fn long_diagonal(self) -> bool {
        self.long_diagonal
    }

    /// How moves against a lone king are counted.
    #[inline(always)]
    pub const fn draw_rules(self) -> DrawRules {
        self.draw_rules
    }

    pub(crate) const fn packed(self) -> u8 {
        self.long_diagonal as u8 | (self.draw_rules as u8) << 1
    }

    #[inline(always)]
    pub(crate) const fn unpacked(bits: u8) -> Self {
        let draw_rules = if bits & 2 == 0 { DrawRules::Fmjd } else { DrawRules::Lidraughts };
        Self { long_diagonal: bits & 1 == 1, draw_rules }
    }
}

impl DrawRules {
    /// All draw rules, the default first.
    pub const ALL: &[Self] = &[Self::Fmjd, Self::Lidraughts];

    /// Whether a count against a lone king keeps running after a capture has changed the material that started it.
    #[inline(always)]
    pub const fn counts_run_on(self, variant: Variant) -> bool {
        variant.has_fmjd_counts() && matches!(self, Self::Fmjd)
    }

    /// The name in flags and files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fmjd => "fmjd",
            Self::Lidraughts => "lidraughts",
        }
    }
}

impl fmt::Display for DrawRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for DrawRules {
    type Err = UnknownDrawRules;

    fn from_str(text: &str) -> Result<Self, UnknownDrawRules> {
        let named = Self::ALL.iter().copied().find(|rules| rules.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| UnknownDrawRules(excerpt(text)))
    }
}
