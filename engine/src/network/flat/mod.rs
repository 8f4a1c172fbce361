//! The classic NNUE body: a feature transformer over piece-square features, updated incrementally.
//!
//! There is an accumulator for each side's perspective, which sums one row of weights for each piece. The activations
//! are its values clipped and squared, with those of the side to move first. A staged body has a feature transformer
//! for each layer stack, so it can learn more with no more arithmetic for a position.

mod accumulators;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::sync::Arc;

pub(super) use accumulators::Accumulators;
pub(crate) use accumulators::Anchor;

use super::inputs::{self, FEATURE_SLOTS, FEATURES};
use super::{BLOCK, Block, NetworkError, check_range};

/// The quantisation scale of the accumulators and their weights: the integer that stands for 1.0.
pub const INPUT_SCALE: i32 = 255;
/// The limit on weights, which keeps the sum of fifty pieces and a bias within an accumulator's 16 bits.
pub const MAX_INPUT_WEIGHT: i16 = 640;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flat {
    /// The number of units for one perspective.
    pub width: usize,
    /// Whether each of the [`inputs::LAYER_STACKS`] has a feature transformer of its own. Otherwise one serves all
    /// positions.
    pub staged: bool,
    /// The feature transformer's weights, as `[layer stack][feature][unit]`.
    pub inputs: Vec<i16>,
    /// Its biases, as `[layer stack][unit]`.
    pub biases: Vec<i16>,
}

/// The feature transformer's weights for one block of units.
#[derive(Debug)]
pub(super) struct BlockWeights {
    /// One row for each slot, as in [`inputs::slot_in_perspective`]. The rows of padding slots are zero.
    inputs: [Block; FEATURE_SLOTS],
    bias: Block,
}

/// The feature transformer, as `[layer stack][block of units]`.
pub(super) type LayerStacks = [Vec<BlockWeights>];

impl Flat {
    pub fn zeros(width: usize, staged: bool) -> Self {
        let units = inputs::stack_count(staged) * width;
        Self { width, staged, inputs: vec![0; FEATURES * units], biases: vec![0; units] }
    }

    pub(super) fn check(&self) -> Result<(), NetworkError> {
        let units = inputs::stack_count(self.staged) * self.width;
        if [self.inputs.len(), self.biases.len()] != [FEATURES * units, units] {
            return Err(NetworkError::Shape);
        }
        check_range(self.inputs.iter().chain(&self.biases), MAX_INPUT_WEIGHT)
    }

    pub(super) fn layer_stacks(&self) -> Arc<LayerStacks> {
        let row =
            |values: &[i16], row: usize, block: usize| Block::from_slice(&values[row * self.width + block * BLOCK..]);
        let block_weights = |stack: usize, block: usize| BlockWeights {
            inputs: std::array::from_fn(|slot| {
                let feature = inputs::feature_in_slot(slot);
                feature.map_or(Block::ZERO, |feature| row(&self.inputs, stack * FEATURES + feature, block))
            }),
            bias: row(&self.biases, stack, block),
        };
        let stack = |stack| (0..self.width / BLOCK).map(|block| block_weights(stack, block)).collect();
        (0..inputs::stack_count(self.staged)).map(stack).collect()
    }
}

/// Rearranges a head's output weights as `[output bucket][block of units][side to move, opponent]`.
pub(super) fn output_weights(weights: &[i16]) -> impl Iterator<Item = [Block; 2]> {
    let width = weights.len() / (2 * inputs::OUTPUT_BUCKETS);
    weights.chunks(2 * width).flat_map(move |rows| {
        (0..width)
            .step_by(BLOCK)
            .map(move |unit| [0, width].map(|perspective| Block::from_slice(&rows[perspective + unit..])))
    })
}
