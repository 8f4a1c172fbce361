//! The rules under which a table was solved. Variants with the same endgames share their tables.

use std::fmt;

use damier_board::{DrawRules, Variant};

use crate::{BUILT_IN_PIECES, MAX_PIECES};

/// A set of rules that has tables of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Normal,
    Killer,
    /// Frisian and Frysk!. The king streaks are part of a position's index.
    Frisian,
    /// The normal game under lidraughts' draw rules. With counts at zero its results are the normal game's, so it has
    /// only the materials in which a capture can restart a running count. They are all built in.
    Lidraughts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} has no endgame tables: only normal, killer, frisian and frysk have")]
pub struct NoTables(pub Variant);

impl Family {
    pub const ALL: [Self; 4] = [Self::Normal, Self::Killer, Self::Frisian, Self::Lidraughts];
    /// The families whose tables can be files in a directory.
    pub const IN_FILES: [Self; 3] = [Self::Normal, Self::Killer, Self::Frisian];

    #[inline(always)]
    pub fn of(variant: Variant) -> Result<Self, NoTables> {
        Self::IN_FILES.into_iter().find(|family| family.variant() == variant.plays_like()).ok_or(NoTables(variant))
    }

    #[inline(always)]
    pub const fn variant(self) -> Variant {
        match self {
            Self::Normal | Self::Lidraughts => Variant::Normal,
            Self::Killer => Variant::Killer,
            Self::Frisian => Variant::Frisian,
        }
    }

    pub const fn draw_rules(self) -> DrawRules {
        if matches!(self, Self::Lidraughts) { DrawRules::Lidraughts } else { DrawRules::Fmjd }
    }

    /// Frisian stops at 5 pieces: with 6, the king streaks would make one placement of the men larger than a slice.
    pub const fn max_pieces(self) -> u32 {
        if self.variant().limits_king_streaks() { MAX_PIECES - 1 } else { MAX_PIECES }
    }

    /// The largest number of pieces in this family's built-in tables.
    pub const fn built_in_pieces(self) -> u32 {
        if matches!(self, Self::Normal | Self::Lidraughts) { BUILT_IN_PIECES } else { BUILT_IN_PIECES - 1 }
    }

    /// The name in file names and headers.
    pub const fn name(self) -> &'static str {
        if matches!(self, Self::Lidraughts) { "lidraughts" } else { self.variant().name() }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
