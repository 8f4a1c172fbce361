//! The first layer's sums. The loops are written for the compiler to vectorise.

use bytemuck::{Pod, Zeroable};
use damier_board::Position;
use damier_system::memory::Large;

use super::windows::{self, FILLINGS, TABLES, WINDOWS};
use super::{Deep, ONE, piece_row, split};
use crate::network::inputs::{self, FIRST_STAGE_WITH_KINGS, OUTPUTS};
use crate::network::{BLOCK, Block};

const HALF: usize = BLOCK / 2;

/// A filling's row, a byte to a unit and raised by [`ONE`]. The low bytes are the first half's, and the high bytes the
/// second's, so that they add up without being widened.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(128))]
struct PackedRow([u16; HALF]);

/// For one block of units.
#[derive(Debug)]
pub(super) struct FirstLayer {
    rows: Large<[[PackedRow; FILLINGS]; TABLES]>,
    /// The biases, which take back what the rows were raised by, and the pieces.
    pieces: Vec<Block>,
}

#[inline(always)]
fn add(sums: &mut Block, row: &Block) {
    for unit in 0..BLOCK {
        sums.0[unit] = sums.0[unit].wrapping_add(row.0[unit]);
    }
}

impl FirstLayer {
    /// Of the block that begins with unit `first`.
    pub fn new(deep: &Deep, first: usize) -> Self {
        let blocks = |matrix: &[i16]| matrix.chunks(deep.width).map(|row| Block::from_slice(&row[first..])).collect();
        let [inputs, pieces, _] = split(&deep.values, deep.width);
        let [inputs, mut pieces]: [Vec<_>; 2] = [inputs, pieces].map(blocks);
        for biases in &mut pieces[..OUTPUTS] {
            add(biases, &Block([-ONE * WINDOWS as i16; BLOCK]));
        }
        let mut rows: Large<[[PackedRow; FILLINGS]; TABLES]> = Large::zeroed();
        let corrections = deep.corrections.iter(deep.width).enumerate();
        for (row, (number, (step, counts))) in rows.get_mut().as_flattened_mut().iter_mut().zip(corrections) {
            let mut sums = Block::ZERO;
            for input in windows::inputs(number / FILLINGS, number % FILLINGS) {
                add(&mut sums, &inputs[input]);
            }
            for (sum, &count) in sums.0.iter_mut().zip(counts.get(first..).unwrap_or_default()) {
                *sum = sum.saturating_add(i16::from(step).wrapping_mul(count.into()));
            }
            let byte = |unit: usize| sums.0[unit].clamp(-ONE, ONE - 1).wrapping_add(ONE).cast_unsigned();
            for (unit, packed) in row.0.iter_mut().enumerate() {
                *packed = byte(unit) | byte(HALF + unit) << 8;
            }
        }
        Self { rows, pieces }
    }

    #[inline(always)]
    pub fn sums(&self, position: &Position, fillings: &[u16; WINDOWS], output: usize) -> Block {
        let (mut both, mut high) = ([0u16; HALF], [0u16; HALF]);
        for (rows, &filling) in self.rows.get()[windows::first_table(position)..].iter().zip(fillings) {
            let row = &rows[usize::from(filling)].0;
            for unit in 0..HALF {
                both[unit] = both[unit].wrapping_add(row[unit]);
                high[unit] = high[unit].wrapping_add(row[unit] >> 8);
            }
        }
        let mut sums = self.pieces[output];
        for unit in 0..HALF {
            sums.0[unit] = sums.0[unit].wrapping_add_unsigned(both[unit].wrapping_sub(high[unit] << 8));
            sums.0[HALF + unit] = sums.0[HALF + unit].wrapping_add_unsigned(high[unit]);
        }
        let stage = inputs::stage(output, true);
        if stage >= FIRST_STAGE_WITH_KINGS {
            inputs::for_each_feature(
                position,
                #[inline(always)]
                |feature| add(&mut sums, &self.pieces[piece_row(stage, feature)]),
            );
        }
        sums
    }
}
