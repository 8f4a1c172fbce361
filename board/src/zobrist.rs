//! Hash keys of positions.

use crate::state::State;
use crate::{AnyVariant, Move, Position, Side, Square, Variant};

/// A 64-bit Zobrist key. A position has the same key in every run, on every machine.
///
/// The key covers the variant and the king streaks, so the same pieces have a different key under other rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// The key as a number, evenly spread over all 64 bits.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }
}

/// The `SplitMix64` generator, at step `index`.
const fn splitmix64(index: usize) -> u64 {
    let mut x = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}

static PIECES: [u64; 4 * 64] = {
    let mut keys = [0; 4 * 64];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = splitmix64(index);
        index += 1;
    }
    keys
};
const BLACK_TO_MOVE: u64 = splitmix64(4 * 64);

fn variant_key(variant: Variant) -> u64 {
    if variant == Variant::Normal { 0 } else { splitmix64(4 * 64 + variant.plays_like() as usize) }
}

#[inline(always)]
fn streaks_key(state: State) -> u64 {
    if state.streaks() == 0 { 0 } else { splitmix64(5 * 64 + state.streaks() as usize) }
}

#[inline(always)]
fn piece_key(side: Side, is_king: bool, square: Square) -> u64 {
    PIECES[128 * side as usize + 64 * usize::from(is_king) + square.index()]
}

impl Position {
    /// The key, computed from all the pieces.
    pub fn key(&self) -> Key {
        let mut key = if self.turn() == Side::Black { BLACK_TO_MOVE } else { 0 };
        key ^= variant_key(self.variant()) ^ streaks_key(self.state());
        for side in Side::BOTH {
            for square in self.pieces(side) {
                key ^= piece_key(side, self.kings().contains(square), square);
            }
        }
        Key(key)
    }

    /// The key of the position after a legal move, updated from this position's `key`.
    #[inline(always)]
    pub fn key_after(&self, key: Key, mv: Move) -> Key {
        let was_king = self.kings().contains(mv.origin());
        let is_king = was_king | self.turn().crowning_row().contains(mv.target());
        let mut key = key.0 ^ BLACK_TO_MOVE;
        key ^= piece_key(self.turn(), was_king, mv.origin()) ^ piece_key(self.turn(), is_king, mv.target());
        for victim in mv.victims() {
            key ^= piece_key(self.turn().opponent(), self.kings().contains(victim), victim);
        }
        if self.variant().limits_king_streaks() {
            key ^= streaks_key(self.state()) ^ streaks_key(self.state_after::<AnyVariant>(mv));
        }
        Key(key)
    }
}
