//! What a table's distances measure (DTZ, or the plies to the end), and how a value follows from its successors'.

use damier_board::{DrawCounters, Move, MoveList, Position, Variant};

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

    /// The metric for `pieces` pieces, `kings` of them kings, against a lone king. With no lone king, pass 0 for both.
    #[inline(always)]
    pub(crate) fn of(family: Family, pieces: u32, kings: u32) -> Self {
        static METRICS: [Metric; Family::ALL.len() * 64] = {
            let (mut metrics, mut index) = ([Metric::UNLIMITED; _], 0);
            while index < metrics.len() {
                metrics[index] = Metric::from_rules(Family::ALL[index / 64], index as u32 / 8 % 8, index as u32 % 8);
                index += 1;
            }
            metrics
        };
        METRICS[family as usize * 64 + if pieces < 8 { (pieces << 3 | kings) as usize % 64 } else { 0 }]
    }

    const fn from_rules(family: Family, pieces: u32, kings: u32) -> Self {
        const fn has_limit(variant: Variant, pieces: u32, kings: u32, limit: u32) -> bool {
            matches!(DrawCounters::lone_king_limit(variant, pieces, kings), Some(found) if found == limit)
        }
        let (variant, runs_on) = (family.variant(), family.draw_rules().counts_run_on(family.variant()));
        match (DrawCounters::lone_king_limit(variant, pieces, kings), DrawCounters::reversible_limit(variant)) {
            (Some(limit), _) if runs_on || pieces == 1 => Self::new(limit, Zeroing::Never),
            // The count stops with its material, so a capture is zeroing if it leaves material under another rule.
            (Some(limit), _) if !has_limit(variant, pieces - 1, kings, limit) => Self::new(limit, Zeroing::Captures),
            (Some(limit), _) if has_limit(variant, pieces - 1, kings - 1, limit) => Self::new(limit, Zeroing::Never),
            (Some(limit), _) => Self::new(limit, Zeroing::CapturesOfKings),
            // No count starts here, but one may still be running from before the lone king captured a king.
            _ if runs_on && pieces > 0 && DrawCounters::lone_king_limit(variant, pieces + 1, kings + 1).is_some() => {
                Self::new(Value::MAX_DISTANCE as u32, Zeroing::Never)
            }
            (None, Some(limit)) => Self::new(limit, Zeroing::Conversions),
            (None, None) => Self::UNLIMITED,
        }
    }

    /// Whether a capture can restart a count that is running against a lone king.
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
