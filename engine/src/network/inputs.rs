//! The network's input features, and how the material selects its weights. The trainer shares these definitions.
//!
//! There are no hand-made features: mobility, threats, exchanges, tempo and runaway men each lower the loss by less
//! than 0.5%.

use damier_board::{Bitboard, Position, Side, Square};

/// The piece-square features: own men, own kings, enemy men and enemy kings, each on 50 squares. Squares are numbered
/// from the perspective of the side whose men are "own", as if it were White.
pub const FEATURES: usize = 4 * 50;
/// The features again, indexed by bitboard bit instead of square number. Such an index is called a slot. The bitboard's
/// padding bits leave unused slots.
pub(super) const FEATURE_SLOTS: usize = 4 * 64;
/// The number of sets of output weights. [`output_bucket`] selects one for a position.
pub const OUTPUT_BUCKETS: usize = 22;
/// This output bucket and the later ones share the last layer stack.
pub const FIRST_BUCKET_WITH_KINGS_ON_BOTH_SIDES: usize = 18;
/// The number of [`direct`] inputs.
pub const DIRECT_INPUTS: usize = 3;
/// The number of copies of the feature transformer (in a flat network) or of the second layer (in a deep one), of which
/// [`layer_stack`] selects one for a position. A network that has them is called staged, as in the `--staged` flag and
/// the file's `stages` key.
pub const LAYER_STACKS: usize = 12;
/// The layer stacks before this one are for positions without kings.
pub const FIRST_STACK_WITH_KINGS: usize = 8;

/// The kind of a piece as one side sees it, from 0 to 3.
#[inline(always)]
pub fn kind(is_enemy: bool, is_king: bool) -> usize {
    2 * usize::from(is_enemy) + usize::from(is_king)
}

#[inline(always)]
pub fn feature(kind: usize, square: Square) -> usize {
    50 * kind + square.number() as usize - 1
}

/// Calls `visit` with the feature of each piece, from the perspective of the side to move.
#[inline(always)]
pub fn for_each_feature(position: &Position, mut visit: impl FnMut(usize)) {
    let (enemy, kings, is_rotated) = (position.enemy(), position.kings(), position.turn() == Side::Black);
    for square in position.occupied() {
        let kind = kind(enemy.contains(square), kings.contains(square));
        visit(feature(kind, if is_rotated { square.turned() } else { square }));
    }
}

/// The feature of the same piece from the other side's perspective.
#[inline(always)]
pub fn opposite_feature(feature: usize) -> usize {
    50 * ((feature / 50) ^ 2) + 49 - feature % 50
}

/// Converts a slot from White's perspective (0) to the given one. Slots run through own men, own kings, enemy kings and
/// enemy men, so Black's are White's in reverse order. Reversing maps the unused padding slots onto each other, so they
/// need no special case.
#[inline(always)]
pub(super) fn slot_in_perspective(slot: u8, perspective: usize) -> usize {
    usize::from(if perspective == 0 { slot } else { 254u8.wrapping_sub(slot) })
}

pub(super) fn feature_in_slot(slot: usize) -> Option<usize> {
    Square::from_index(slot % 64).map(|square| feature([0, 1, 3, 2][slot / 64], square))
}

/// The output bucket for this material. Without kings, the number of pieces selects one of ten. With kings, it selects
/// one of four for each of three cases: only the side to move has kings, only its opponent has, or both have.
#[inline(always)]
pub fn output_bucket(own: Bitboard, enemy: Bitboard, kings: Bitboard) -> usize {
    let pieces = (own | enemy).count() as usize;
    if kings.is_empty() {
        return (pieces.saturating_sub(1) / 4).min(9);
    }
    let owners = usize::from((own & kings).any()) + 2 * usize::from((enemy & kings).any());
    6 + 4 * owners + usize::from(pieces > 6) + usize::from(pieces > 9) + usize::from(pieces > 14)
}

/// The layer stack that feeds an output bucket. Eight are for positions without kings, by the number of men. Three are
/// for kings on one side, by the number of pieces, and one is for kings on both sides.
#[inline(always)]
pub fn layer_stack(bucket: usize, staged: bool) -> usize {
    const BY_BUCKET: [u8; OUTPUT_BUCKETS] = [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 8, 9, 10, 10, 11, 11, 11, 11];
    if staged { BY_BUCKET[bucket].into() } else { 0 }
}

/// Whether the feature can occur in this layer stack. King features cannot occur in the stacks for positions without
/// kings.
pub fn can_have_feature(stack: usize, feature: usize, staged: bool) -> bool {
    !staged || stack >= FIRST_STACK_WITH_KINGS || (feature / 50).is_multiple_of(2)
}

pub const fn stack_count(staged: bool) -> usize {
    if staged { LAYER_STACKS } else { 1 }
}

/// The inputs that skip the body and go straight to the output layer: a constant for the bias, the lead in men and the
/// lead in kings.
#[inline(always)]
pub fn direct(own: Bitboard, enemy: Bitboard, kings: Bitboard) -> [i32; DIRECT_INPUTS] {
    let lead = |own: Bitboard, enemy: Bitboard| own.count() as i32 - enemy.count() as i32;
    [1, lead(own - kings, enemy - kings), lead(own & kings, enemy & kings)]
}
