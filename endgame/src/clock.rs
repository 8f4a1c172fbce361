//! What a material's distances count, and so how a value follows from a position's successors.

use damier_board::{DrawCounters, Move, MoveList, Position};

use crate::Family;
use crate::value::Value;

/// The moves after which a distance starts again from nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Zeroing {
    /// None: distances run to the end of the game.
    Never,
    /// Captures and men's moves.
    Conversions,
    Captures,
    CapturesOfKings,
}

/// The rule that limits play with some material, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The longest distance that is told from longer ones.
    limit: u8,
    /// What a win beyond the limit is worth.
    beyond: Value,
    zeroing: Zeroing,
}

impl Clock {
    /// No rule limits play. A win is a win however far it is.
    const UNLIMITED: Self = Self { limit: Value::LONGEST, beyond: Value::FAR_WIN, zeroing: Zeroing::Conversions };

    /// A rule draws the game after this many plies.
    const fn new(limit: u32, zeroing: Zeroing) -> Self {
        Self { limit: limit as u8, beyond: Value::CURSED_WIN, zeroing }
    }

    /// The metric of a material that has no draw rule of its own: DTZ, within the variant's limit on king moves.
    #[inline(always)]
    pub(crate) fn general(family: Family) -> Self {
        let limit = DrawCounters::reversible_limit(family.variant());
        limit.map_or(Self::UNLIMITED, |limit| Self::new(limit, Zeroing::Conversions))
    }

    /// The metric for `pieces` pieces, `kings` of them kings, against a lone king.
    #[inline(always)]
    pub(crate) fn against_lone_king(family: Family, pieces: u32, kings: u32) -> Self {
        let limit_of = |pieces, kings| DrawCounters::lone_king_limit(family.variant(), pieces, kings);
        let runs_on = family.draw_rules().counts_run_on(family.variant());
        match limit_of(pieces, kings) {
            Some(limit) if runs_on || pieces == 1 => Self::new(limit, Zeroing::Never),
            // The count stops with its material, so a capture is zeroing if it leaves material under another rule.
            Some(limit) if limit_of(pieces - 1, kings) != Some(limit) => Self::new(limit, Zeroing::Captures),
            Some(limit) if limit_of(pieces - 1, kings - 1) != Some(limit) => Self::new(limit, Zeroing::CapturesOfKings),
            Some(limit) => Self::new(limit, Zeroing::Never),
            // No count starts here, but one may still be running from before the lone king captured a king.
            None if runs_on && limit_of(pieces + 1, kings + 1).is_some() => {
                Self::new(Value::LONGEST.into(), Zeroing::Never)
            }
            None => Self::general(family),
        }
    }

    /// Whether a capture can restart a count that is running against a lone king.
    #[inline(always)]
    pub(crate) const fn is_restarted_by_captures(self) -> bool {
        matches!(self.zeroing, Zeroing::Captures | Zeroing::CapturesOfKings)
    }

    #[inline(always)]
    pub const fn runs_to_the_end(self) -> bool {
        matches!(self.zeroing, Zeroing::Never)
    }

    #[inline(always)]
    pub const fn men_zero(self) -> bool {
        matches!(self.zeroing, Zeroing::Conversions)
    }

    #[inline(always)]
    pub fn is_zeroed_by(self, position: &Position, mv: Move) -> bool {
        match self.zeroing {
            Zeroing::Never => false,
            Zeroing::Conversions => !position.is_reversible(mv),
            Zeroing::Captures => mv.is_capture(),
            Zeroing::CapturesOfKings => (mv.victims() & position.kings()).any(),
        }
    }

    /// The worth of a move that leaves the opponent with `reply`. It has no branch once vectorised.
    #[inline(always)]
    pub fn after(self, zeroes: bool, reply: Value) -> Value {
        let mirrored = reply.mirrored();
        if reply == Value::NONE {
            Value::NONE
        } else if zeroes {
            mirrored.at_distance(1)
        } else if reply.0 <= self.limit {
            Value(mirrored.0.wrapping_sub(1))
        } else if mirrored.0 <= self.limit {
            Value(mirrored.0.wrapping_add(1))
        } else {
            mirrored.max(self.beyond.mirrored()).min(self.beyond)
        }
    }

    /// The worth of a move, from a `probe` of its result that may round distances up to its second argument to 1.
    #[inline(always)]
    pub fn after_move(
        self,
        position: &Position,
        mv: Move,
        probe: impl Fn(&Position, u8) -> Option<Value>,
    ) -> Option<Value> {
        let zeroes = self.is_zeroed_by(position, mv);
        Some(self.after(zeroes, probe(&position.play_unchecked(mv), if zeroes { u8::MAX } else { 0 })?))
    }

    /// The value of a position with a capture due.
    #[inline(always)]
    pub fn best_capture(self, position: &Position, probe: impl Fn(&Position, u8) -> Option<Value>) -> Option<Value> {
        let mut captures = MoveList::new();
        position.captures_into(&mut captures);
        let mut best = Value::NO_MOVE;
        for &capture in &captures {
            best = best.max(self.after_move(
                position,
                capture,
                #[inline(always)]
                |reply, enough| probe(reply, enough),
            )?);
            if best == Value::BEST {
                break;
            }
        }
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_grows_until_the_limit_makes_it_a_draw() {
        let after = |reply| Clock::new(10, Zeroing::Never).after(false, reply);
        assert_eq!(after(Value::NO_MOVE), Value::win(1));
        assert_eq!(after(Value::win(9)), Value::loss(10));
        assert_eq!(after(Value::loss(9)), Value::win(10));
        assert_eq!(after(Value::loss(10)), Value::CURSED_WIN);
        assert_eq!(after(Value::win(10)), Value::BLESSED_LOSS);
        assert_eq!(after(Value::BLESSED_LOSS), Value::CURSED_WIN);
        assert_eq!(after(Value::DRAW), Value::DRAW);
    }

    #[test]
    fn with_no_limit_a_far_win_stays_a_win() {
        let (after, far_loss) = (|reply| Clock::UNLIMITED.after(false, reply), Value::FAR_WIN.mirrored());
        assert_eq!(after(Value::loss(59)), Value::win(60));
        assert_eq!(after(Value::loss(60)), Value::FAR_WIN);
        assert_eq!(after(Value::FAR_WIN), far_loss);
        assert_eq!(after(far_loss), Value::FAR_WIN);
        assert_eq!(after(Value::BLESSED_LOSS), Value::CURSED_WIN);
        assert_eq!(Clock::UNLIMITED.after(true, far_loss), Value::win(1));
        assert_eq!(Value::BEST.at_distance(far_loss.distance().unwrap()), Value::FAR_WIN);
    }

    #[test]
    fn a_zeroing_move_restarts_the_distance() {
        let after = |reply| Clock::new(50, Zeroing::Conversions).after(true, reply);
        assert_eq!(after(Value::loss(50)), Value::win(1));
        assert_eq!(after(Value::CURSED_WIN), Value::BLESSED_LOSS);
    }
}
