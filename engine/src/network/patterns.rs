//! Tables with a weight for each way to fill a window of the board. They know local shapes, such as shots and
//! breakthroughs, that would take the hidden layer many units each.

use damier_board::{Position, Side, Square};
use damier_system::memory::prefetch;

/// A weight's value for a logit of 1.
pub const PATTERN_SCALE: i32 = 64;
/// Each is five rows by five columns.
pub const WINDOWS: usize = CORNERS.len() * CORNERS.len();
/// A window's fillings share this many weights by a hash, as few of them ever occur.
pub const FILLINGS: usize = 1 << 16;

/// The rows, and the columns, at which windows begin.
const CORNERS: [u32; 4] = [0, 2, 3, 5];

/// The lower and the upper half of each window's bitboard. Five rows span under 32 bits, so the halves never overlap.
const MASKS: [[u32; WINDOWS]; 2] = {
    let (mut masks, mut pair) = ([[0; WINDOWS]; 2], 0);
    while pair < WINDOWS * 64 {
        let (window, index) = (pair / 64, pair % 64);
        if let Some(square) = Square::from_index(index)
            && square.row().wrapping_sub(CORNERS[window / CORNERS.len()]) < 5
            && square.column().wrapping_sub(CORNERS[window % CORNERS.len()]) < 5
        {
            masks[index / 32][window] |= 1 << (index % 32);
        }
        pair += 1;
    }
    masks
};

pub type Fillings = [u16; WINDOWS];

/// A table for each window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patterns(pub Box<[[i8; FILLINGS]; WINDOWS]>);

impl Patterns {
    pub fn zeros() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// Each window's filling, as the side to move sees it. A position with a king has none, since a king reaches beyond
    /// any window.
    #[inline(always)]
    pub fn fillings(position: &Position) -> Option<Fillings> {
        if position.kings().any() {
            return None;
        }
        let (own, enemy) = (position.own(), position.enemy());
        let (own, enemy) = if position.turn() == Side::White { (own, enemy) } else { (own.turned(), enemy.turned()) };
        // In 32 bits and with no early exit, so that eight windows go through one vector.
        let mut fillings = [0; WINDOWS];
        for (window, filling) in fillings.iter_mut().enumerate() {
            let inside = |men: u64| men as u32 & MASKS[0][window] | (men >> 32) as u32 & MASKS[1][window];
            let hash = inside(own.bits()).wrapping_mul(0x9E37_79B1).rotate_left(15) ^ inside(enemy.bits());
            *filling = (hash.wrapping_mul(0x85EB_CA6B) >> 16) as u16;
        }
        Some(fillings)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, fillings: &Fillings) {
        for (table, &filling) in self.0.iter().zip(fillings) {
            prefetch(&table[usize::from(filling)]);
        }
    }

    /// In units of [`PATTERN_SCALE`].
    #[inline(always)]
    pub(super) fn sum(&self, fillings: &Fillings) -> i32 {
        let mut sum = 0;
        for (table, &filling) in self.0.iter().zip(fillings) {
            sum += i32::from(table[usize::from(filling)]);
        }
        sum
    }
}
