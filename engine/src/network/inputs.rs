//! What the network sees of a position. The trainer shares these definitions.

use damier_board::{Bitboard, Position, Side, Square};

/// Own men, own kings, enemy men and enemy kings, each on 50 squares, with the viewer playing up the board.
pub const FEATURES: usize = 4 * 50;
/// The same by bit index, with gaps for the ghosts.
pub(super) const FEATURE_SLOTS: usize = 4 * 64;
pub const OUTPUTS: usize = 22;
pub const DIRECT: usize = 3;
/// A staged layer is this many side by side, of which a position uses one.
pub const STAGES: usize = 12;
pub const FIRST_STAGE_WITH_KINGS: usize = 8;

/// The kind of a piece as one side sees it, from 0 to 3.
#[inline(always)]
pub fn kind(is_enemy: bool, is_king: bool) -> usize {
    2 * usize::from(is_enemy) + usize::from(is_king)
}

#[inline(always)]
pub fn feature(kind: usize, square: Square) -> usize {
    50 * kind + square.number() as usize - 1
}

/// Visits each piece as the side to move sees it.
#[inline(always)]
pub fn for_each_feature(position: &Position, mut visit: impl FnMut(usize)) {
    let (enemy, kings, is_turned) = (position.enemy(), position.kings(), position.turn() == Side::Black);
    for square in position.occupied() {
        let kind = kind(enemy.contains(square), kings.contains(square));
        visit(feature(kind, if is_turned { square.turned() } else { square }));
    }
}

/// The same piece as the other side sees it.
#[inline(always)]
pub fn opposite_feature(feature: usize) -> usize {
    50 * ((feature / 50) ^ 2) + 49 - feature % 50
}

/// Slots run through own men, own kings, enemy kings and enemy men, so the other side sees them in reverse. A ghost
/// stays a ghost.
#[inline(always)]
pub(super) fn slot_in_view(slot: u8, view: usize) -> usize {
    usize::from(if view == 0 { slot } else { 254u8.wrapping_sub(slot) })
}

pub(super) fn feature_in_slot(slot: usize) -> Option<usize> {
    Square::from_index(slot % 64).map(|square| feature([0, 1, 3, 2][slot / 64], square))
}

/// The output for this material: ten by the number of pieces when there is no king, and else four for each case of
/// who has kings.
#[inline(always)]
pub fn output(own: Bitboard, enemy: Bitboard, kings: Bitboard) -> usize {
    let pieces = (own | enemy).count() as usize;
    if kings.is_empty() {
        return (pieces.saturating_sub(1) / 4).min(9);
    }
    let owners = usize::from((own & kings).any()) + 2 * usize::from((enemy & kings).any());
    6 + 4 * owners + usize::from(pieces > 6) + usize::from(pieces > 9) + usize::from(pieces > 14)
}

/// The stage that feeds an output: eight by the number of men, three by the number of pieces when one side has
/// kings, and one for kings on both sides.
#[inline(always)]
pub fn stage(output: usize, staged: bool) -> usize {
    const BY_OUTPUT: [u8; OUTPUTS] = [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 8, 9, 10, 10, 11, 11, 11, 11];
    if staged { BY_OUTPUT[output].into() } else { 0 }
}

/// Whether a position of this stage can have the feature: the stages for men alone have no king.
pub fn sees(stage: usize, feature: usize, staged: bool) -> bool {
    !staged || stage >= FIRST_STAGE_WITH_KINGS || (feature / 50).is_multiple_of(2)
}

pub const fn stages(staged: bool) -> usize {
    if staged { STAGES } else { 1 }
}

/// The inputs that go straight to the output: a constant, the lead in men and the lead in kings.
#[inline(always)]
pub fn direct(own: Bitboard, enemy: Bitboard, kings: Bitboard) -> [i32; DIRECT] {
    let lead = |own: Bitboard, enemy: Bitboard| own.count() as i32 - enemy.count() as i32;
    [1, lead(own - kings, enemy - kings), lead(own & kings, enemy & kings)]
}
