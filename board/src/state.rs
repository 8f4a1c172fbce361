//! The part of a position that is not its pieces: the side to move, the variant and the king streaks.

use crate::{Side, Square, Variant};

/// A king's quiet moves in a row, which Frisian limits while its side has a man.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KingStreak {
    /// Where the king stands now.
    pub king: Square,
    /// The number of moves in a row, from 1 to [`LIMIT`](Self::LIMIT).
    pub moves: u32,
}

impl KingStreak {
    /// After this many moves the king may only capture, until another piece has moved.
    pub const LIMIT: u32 = 3;
}

/// The state packed in one word, so that a move in the normal game updates it with one XOR. From the lowest byte: side
/// to move, variant, White's streak, Black's. A streak is `moves << 6 | king's bit index`, or 0 for none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct State(u64);

impl State {
    const VARIANT_SHIFT: u32 = 8;
    const STREAKS_SHIFT: u32 = 16;

    #[inline(always)]
    pub const fn new(turn: Side, variant: Variant) -> Self {
        Self(turn as u64 | (variant as u64) << Self::VARIANT_SHIFT)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn turn(self) -> Side {
        if self.0 & 1 == 0 { Side::White } else { Side::Black }
    }

    #[inline(always)]
    pub const fn variant(self) -> Variant {
        Variant::from_index((self.0 >> Self::VARIANT_SHIFT) as u8)
    }

    #[inline(always)]
    pub const fn passed(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline(always)]
    pub const fn turned(self) -> Self {
        if self.streaks() == 0 {
            return self.passed();
        }
        let (white, black) = (turned(self.streak(Side::Black)), turned(self.streak(Side::White)));
        self.passed().with_streak(Side::White, white).with_streak(Side::Black, black)
    }

    /// Both streaks as one number, which is 0 if there is none.
    #[inline(always)]
    pub const fn streaks(self) -> u64 {
        self.0 >> Self::STREAKS_SHIFT
    }

    #[inline(always)]
    pub const fn streak(self, side: Side) -> Option<KingStreak> {
        let byte = (self.0 >> Self::streak_shift(side)) as u32 & 0xFF;
        if byte == 0 { None } else { Some(KingStreak { king: Square::at(byte & 63), moves: byte >> 6 }) }
    }

    #[inline(always)]
    pub const fn with_streak(self, side: Side, streak: Option<KingStreak>) -> Self {
        let byte = match streak {
            Some(KingStreak { king, moves }) => (moves as u64 & 3) << 6 | king.index() as u64,
            None => 0,
        };
        Self(self.0 & !(0xFF << Self::streak_shift(side)) | byte << Self::streak_shift(side))
    }

    #[inline(always)]
    const fn streak_shift(side: Side) -> u32 {
        Self::STREAKS_SHIFT + 8 * side as u32
    }
}

const fn turned(streak: Option<KingStreak>) -> Option<KingStreak> {
    match streak {
        Some(KingStreak { king, moves }) => Some(KingStreak { king: king.turned(), moves }),
        None => None,
    }
}
