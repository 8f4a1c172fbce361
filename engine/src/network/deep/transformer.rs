//! A deep body's feature transformer. The loops are written for the compiler to vectorise.

use bytemuck::{Pod, Zeroable};
use damier_board::Position;
use damier_system::memory::HugePageBox;

use super::windows::{self, PATTERNS, TABLES, WINDOWS};
use super::{Deep, ONE, piece_row, split};
use crate::network::inputs::{self, FIRST_STACK_WITH_KINGS, OUTPUT_BUCKETS};
use crate::network::{BLOCK, Block};

const HALF: usize = BLOCK / 2;

/// One pattern's weights, a byte for each unit, with [`ONE`] added to make them unsigned. Each `u16` holds a unit of
/// the block's first half in its low byte and one of the second half in its high byte, so that rows can be summed
/// without unpacking.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(128))]
struct PackedRow([u16; HALF]);

/// The feature transformer's weights for one block of units.
#[derive(Debug)]
pub(super) struct FeatureTransformer {
    rows: HugePageBox<[[PackedRow; PATTERNS]; TABLES]>,
    /// The bias of each output bucket, less the offset that the packed rows add, and then the rows of the piece-square
    /// features.
    pieces: Vec<Block>,
}

#[inline(always)]
fn add(sums: &mut Block, row: &Block) {
    for unit in 0..BLOCK {
        sums.0[unit] = sums.0[unit].wrapping_add(row.0[unit]);
    }
}

impl FeatureTransformer {
    /// Expands the weights of every pattern, for the block that begins with unit `first`.
    pub fn new(deep: &Deep, first: usize) -> Self {
        let blocks = |matrix: &[i16]| matrix.chunks(deep.width).map(|row| Block::from_slice(&row[first..])).collect();
        let [inputs, pieces, _] = split(&deep.values, deep.width);
        let [inputs, mut pieces]: [Vec<_>; 2] = [inputs, pieces].map(blocks);
        for biases in &mut pieces[..OUTPUT_BUCKETS] {
            add(biases, &Block([-ONE * WINDOWS as i16; BLOCK]));
        }
        let mut rows: HugePageBox<[[PackedRow; PATTERNS]; TABLES]> = HugePageBox::zeroed();
        let residuals = deep.residuals.iter(deep.width).enumerate();
        for (row, (number, (step, counts))) in rows.get_mut().as_flattened_mut().iter_mut().zip(residuals) {
            let mut sums = Block::ZERO;
            for input in windows::inputs(number / PATTERNS, number % PATTERNS) {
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

    /// The block's accumulator: the sums before activation.
    #[inline(always)]
    pub fn sums(&self, position: &Position, patterns: &[u16; WINDOWS], bucket: usize) -> Block {
        // `both` sums whole words and `high` their high bytes, so the low bytes' sum is `both - (high << 8)`.
        let (mut both, mut high) = ([0u16; HALF], [0u16; HALF]);
        for (rows, &pattern) in self.rows.get()[windows::first_table(position)..].iter().zip(patterns) {
            let row = &rows[usize::from(pattern)].0;
            for unit in 0..HALF {
                both[unit] = both[unit].wrapping_add(row[unit]);
                high[unit] = high[unit].wrapping_add(row[unit] >> 8);
            }
        }
        let mut sums = self.pieces[bucket];
        for unit in 0..HALF {
            sums.0[unit] = sums.0[unit].wrapping_add_unsigned(both[unit].wrapping_sub(high[unit] << 8));
            sums.0[HALF + unit] = sums.0[HALF + unit].wrapping_add_unsigned(high[unit]);
        }
        let stack = inputs::layer_stack(bucket, true);
        if stack >= FIRST_STACK_WITH_KINGS {
            inputs::for_each_feature(
                position,
                #[inline(always)]
                |feature| add(&mut sums, &self.pieces[piece_row(stack, feature)]),
            );
        }
        sums
    }
}
