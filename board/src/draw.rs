//! The draw rules that count moves (FMJD Annex 1, article 6).

use crate::{Bitboard, Move, Position, Verdict};

/// The optional clauses of the rules. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    long_diagonal: bool,
}

impl Rules {
    /// With the clause of the FMJD's 2024 text: three pieces get only 5 more moves against a lone king from the first
    /// position in which that king has the long diagonal to itself, even if it then leaves it.
    pub const fn with_long_diagonal(self, on: bool) -> Self {
        Self { long_diagonal: on }
    }
}

/// The three independent ply counts that end a game in a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawCounters {
    king: u8,
    three: u8,
    two: u8,
    rules: Rules,
}

/// The value of a count that has not started.
const OFF: u8 = u8::MAX;
/// Squares 5, 10, 14 ... 46.
const LONG_DIAGONAL: Bitboard = Bitboard::from_bits(0x0410_4104_1041_0410);

impl DrawCounters {
    /// The 25-move rule: this many king moves in a row, with no capture, are a draw.
    pub const KING_PLIES_LIMIT: u32 = 50;
    /// The 16-move rule, for three pieces with a king against a lone king.
    pub const THREE_PLIES_LIMIT: u32 = 32;
    /// The 5-move rule, for one or two pieces with a king against a lone king.
    pub const TWO_PLIES_LIMIT: u32 = 10;

    /// The counts of a position that has just been set up.
    pub fn new(position: &Position, rules: Rules) -> Self {
        Self { king: 0, three: OFF, two: OFF, rules }.started_by(position)
    }

    /// The counts after the legal move `mv` has led from `before` to `after`.
    #[inline(always)]
    pub fn advanced(self, before: &Position, mv: Move, after: &Position) -> Self {
        let king = if before.is_reversible(mv) { self.king.saturating_add(1) } else { 0 };
        if before.occupied().count() - mv.victims().count() > 4 {
            return Self { king, ..self };
        }
        let tick = |count: u8| count + u8::from(count < OFF - 1);
        Self { king, three: tick(self.three), two: tick(self.two), ..self }.started_by(after)
    }

    #[inline]
    fn started_by(mut self, position: &Position) -> Self {
        for (lone, others) in [(position.own(), position.enemy()), (position.enemy(), position.own())] {
            if lone.count() != 1 || (lone & position.kings()).is_empty() || (others & position.kings()).is_empty() {
                continue;
            }
            let holds_diagonal = self.rules.long_diagonal && position.occupied() & LONG_DIAGONAL == lone;
            if others.count() == 3 && self.three == OFF {
                self.three = 0;
            }
            if (others.count() <= 2 || others.count() == 3 && holds_diagonal) && self.two == OFF {
                self.two = 0;
            }
        }
        self
    }

    /// The rules that these counts follow.
    pub const fn rules(self) -> Rules {
        self.rules
    }

    /// King moves in a row that took nothing. It stops growing at 255.
    #[inline(always)]
    pub const fn king_plies(self) -> u32 {
        self.king as u32
    }

    /// Plies counted towards the 16-move rule, once it applies.
    #[inline(always)]
    pub const fn three_plies(self) -> Option<u32> {
        if self.three == OFF { None } else { Some(self.three as u32) }
    }

    /// Plies counted towards the 5-move rule, once it applies.
    #[inline(always)]
    pub const fn two_plies(self) -> Option<u32> {
        if self.two == OFF { None } else { Some(self.two as u32) }
    }

    /// The draw that a count has reached. A side with no move has lost all the same.
    #[inline(always)]
    pub fn draw(self) -> Option<Verdict> {
        if self.king_plies() >= Self::KING_PLIES_LIMIT {
            Some(Verdict::Draw25Moves)
        } else if self.three_plies().is_some_and(|plies| plies >= Self::THREE_PLIES_LIMIT) {
            Some(Verdict::Draw16Moves)
        } else if self.two_plies().is_some_and(|plies| plies >= Self::TWO_PLIES_LIMIT) {
            Some(Verdict::Draw5Moves)
        } else {
            None
        }
    }
}
