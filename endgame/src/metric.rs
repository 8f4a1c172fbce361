//! What a table's distances measure (DTZ, or the plies to the end), and how a value follows from its successors'.

use damier_board::{DrawCounters, Move, MoveList, Position};

use crate::Family;
use crate::value::Value;

/// Which moves are zeroing, in Syzygy's sense: they restart the draw count, and so the distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Zeroing {
    /// No move is zeroing, so distances run to the end of the game.
    Never,
    /// Captures and men's moves.
    Conversions,
    Captures,
    CapturesOfKings,
}

/// How distances are measured with one material. It follows from the draw rules, which `damier-board` supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    /// The longest distance that is stored exactly.
    limit: u8,
    /// The value of a win beyond the limit: a cursed win, or a far win if no rule limits play.
    beyond: Value,
    zeroing: Zeroing,
}

impl Metric {
    /// No rule limits play, so a win stays a win however long it takes.
    const UNLIMITED: Self = Self { limit: Value::MAX_DISTANCE, beyond: Value::FAR_WIN, zeroing: Zeroing::Conversions };

    /// A rule draws the game after `limit` plies without a zeroing move.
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
                Self::new(Value::MAX_DISTANCE.into(), Zeroing::Never)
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
    pub const fn men_moves_zero(self) -> bool {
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

    /// The value of a move that leaves the opponent with the value `reply`. It is branchless once vectorised.
    #[inline(always)]
    pub fn after(self, zeroes: bool, reply: Value) -> Value {
        let negated = reply.negated();
        if reply == Value::ILLEGAL {
            Value::ILLEGAL
        } else if zeroes {
            negated.at_distance(1)
        } else if reply.0 <= self.limit {
            Value(negated.0.wrapping_sub(1))
        } else if negated.0 <= self.limit {
            Value(negated.0.wrapping_add(1))
        } else {
            negated.max(self.beyond.negated()).min(self.beyond)
        }
    }

    /// The value of a move. `probe` values the position after it, and takes `exact_above` as `Tablebases::value` does.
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

    /// The value of a position in which the side to move must capture. Tables do not store such positions.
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
                |reply, exact_above| probe(reply, exact_above),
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
        let after = |reply| Metric::new(10, Zeroing::Never).after(false, reply);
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
        let (after, far_loss) = (|reply| Metric::UNLIMITED.after(false, reply), Value::FAR_WIN.negated());
        assert_eq!(after(Value::loss(59)), Value::win(60));
        assert_eq!(after(Value::loss(60)), Value::FAR_WIN);
        assert_eq!(after(Value::FAR_WIN), far_loss);
        assert_eq!(after(far_loss), Value::FAR_WIN);
        assert_eq!(after(Value::BLESSED_LOSS), Value::CURSED_WIN);
        assert_eq!(Metric::UNLIMITED.after(true, far_loss), Value::win(1));
        assert_eq!(Value::BEST.at_distance(far_loss.distance().unwrap()), Value::FAR_WIN);
    }

    #[test]
    fn a_zeroing_move_restarts_the_distance() {
        let after = |reply| Metric::new(50, Zeroing::Conversions).after(true, reply);
        assert_eq!(after(Value::loss(50)), Value::win(1));
        assert_eq!(after(Value::CURSED_WIN), Value::BLESSED_LOSS);
    }
}
