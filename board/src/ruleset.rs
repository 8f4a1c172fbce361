//! The operations that a search needs, with the variant either fixed at compile time or read from the position.

use crate::{Bitboard, Captures, DrawCounters, Move, MoveList, Position, Side, Variant};

/// A method with no comment does the same as the one of that name on [`Position`], [`Move`] or [`DrawCounters`].
#[doc(hidden)]
pub trait Ruleset: Copy + Send + Sync + 'static {
    fn variant(position: &Position) -> Variant;

    fn victims(mv: Move) -> Bitboard;

    fn is_drawn(counters: DrawCounters) -> bool;

    #[inline(always)]
    fn captures_into(position: &Position, moves: &mut MoveList) {
        position.captures_in(Self::variant(position), moves);
    }

    /// Whether there is no capture, one or several. This is cheaper than generating the list.
    #[inline(always)]
    fn count_captures(position: &Position) -> Captures {
        position.count_captures_in(Self::variant(position))
    }

    /// A hash that, unlike a Zobrist [`Key`](crate::Key), is cheap to compute from scratch and needs no updating.
    #[inline(always)]
    fn hash(position: &Position) -> u64 {
        let fold = |left: u64, right: u64| {
            let product = u128::from(left) * u128::from(right);
            product as u64 ^ (product >> 64) as u64
        };
        let sides =
            fold(position.own().bits() ^ 0x9E37_79B9_7F4A_7C15, position.enemy().bits() ^ 0xBF58_476D_1CE4_E5B9);
        fold(sides ^ position.state().bits(), position.kings().bits() ^ 0x94D0_49BB_1331_11EB)
    }

    #[inline(always)]
    fn has_capture(position: &Position) -> bool {
        position.has_capture_in(Self::variant(position))
    }

    #[inline(always)]
    fn for_each_quiet_move(position: &Position, visit: impl FnMut(Move)) {
        position.for_each_quiet_move_in(Self::variant(position), visit);
    }

    #[inline(always)]
    fn has_move(position: &Position) -> bool {
        position.has_quiet_move_in(Self::variant(position)) || Self::has_capture(position)
    }

    #[inline(always)]
    fn play_unchecked(position: &Position, mv: Move) -> Position {
        position.play_in::<Self>(mv)
    }

    #[inline(always)]
    fn advanced(counters: DrawCounters, before: &Position, mv: Move, after: &Position) -> DrawCounters {
        counters.advanced_in::<Self>(before, mv, after)
    }

    /// Whether a crowning has ended the game, which then has no move.
    #[inline(always)]
    fn has_ended_by_crowning(position: &Position) -> bool {
        position.has_ended_by_crowning(Self::variant(position))
    }

    /// The winner of a position that is known to have no move.
    #[inline(always)]
    fn winner_without_move(position: &Position) -> Side {
        if Self::has_ended_by_crowning(position) && (position.enemy() & position.kings()).is_empty() {
            return position.turn();
        }
        Self::variant(position).winner_without_move(position.turn())
    }
}

/// The ruleset for positions of the normal game only. It compiles away every test of the variant.
#[derive(Clone, Copy, Debug)]
pub struct NormalGame;

impl Ruleset for NormalGame {
    #[inline(always)]
    fn variant(_: &Position) -> Variant {
        Variant::Normal
    }

    #[inline(always)]
    fn victims(mv: Move) -> Bitboard {
        mv.inner_victims()
    }

    #[inline(always)]
    fn is_drawn(counters: DrawCounters) -> bool {
        counters.limit_reached_in(Variant::Normal).is_some()
    }
}

/// The ruleset that reads the variant from each position.
#[derive(Clone, Copy, Debug)]
pub struct AnyVariant;

impl Ruleset for AnyVariant {
    #[inline(always)]
    fn variant(position: &Position) -> Variant {
        position.variant()
    }

    #[inline(always)]
    fn victims(mv: Move) -> Bitboard {
        mv.victims()
    }

    #[inline(always)]
    fn is_drawn(counters: DrawCounters) -> bool {
        counters.draw().is_some()
    }
}
