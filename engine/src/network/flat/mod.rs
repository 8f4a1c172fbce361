//! A body of one hidden layer, updated from one position to the next.
//!
//! Each side views the board from its own end. A view sums one row of weights for each piece into an accumulator,
//! whose clipped squares are the activations: those of the side to move first. In a staged body the material chooses
//! the rows, so it knows more and costs no more arithmetic.

mod accumulators;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::sync::Arc;

pub(super) use accumulators::Accumulators;
pub(crate) use accumulators::Anchor;

use super::inputs::{self, FEATURE_SLOTS, FEATURES};
use super::{BLOCK, Block, NetworkError, check_range};

/// An accumulator's value for an activation of 1.
pub const INPUT_SCALE: i32 = 255;
/// Fifty pieces and a bias of this size still fit an accumulator's 16 bits.
pub const MAX_INPUT_WEIGHT: i16 = 640;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flat {
    /// The units of one view.
    pub width: usize,
    /// Whether there is a hidden layer for each of [`inputs::STAGES`], or one for all.
    pub staged: bool,
    /// For each stage, and in it for each of [`FEATURES`], a row of `width`.
    pub inputs: Vec<i16>,
    /// For each stage, a row.
    pub biases: Vec<i16>,
}

/// The hidden layer's weights for one block of units.
#[derive(Debug)]
pub(super) struct Slice {
    /// By slot, as in [`inputs::slot_in_view`]. The slots of ghost squares are zero.
    inputs: [Block; FEATURE_SLOTS],
    bias: Block,
}

/// For each stage, its blocks of units.
pub(super) type Stages = [Vec<Slice>];

impl Flat {
    pub fn zeros(width: usize, staged: bool) -> Self {
        let units = inputs::stages(staged) * width;
        Self { width, staged, inputs: vec![0; FEATURES * units], biases: vec![0; units] }
    }

    pub(super) fn check(&self) -> Result<(), NetworkError> {
        let units = inputs::stages(self.staged) * self.width;
        if [self.inputs.len(), self.biases.len()] != [FEATURES * units, units] {
            return Err(NetworkError::Shape);
        }
        check_range(self.inputs.iter().chain(&self.biases), MAX_INPUT_WEIGHT)
    }

    pub(super) fn stages(&self) -> Arc<Stages> {
        let row =
            |values: &[i16], row: usize, block: usize| Block::from_slice(&values[row * self.width + block * BLOCK..]);
        let slice = |stage: usize, block: usize| Slice {
            inputs: std::array::from_fn(|slot| {
                let feature = inputs::feature_in_slot(slot);
                feature.map_or(Block::ZERO, |feature| row(&self.inputs, stage * FEATURES + feature, block))
            }),
            bias: row(&self.biases, stage, block),
        };
        let stage = |stage| (0..self.width / BLOCK).map(|block| slice(stage, block)).collect();
        (0..inputs::stages(self.staged)).map(stage).collect()
    }
}

/// For each output, and in it for each block of units, the weights of both views.
pub(super) fn outputs(weights: &[i16]) -> impl Iterator<Item = [Block; 2]> {
    let width = weights.len() / (2 * inputs::OUTPUTS);
    weights.chunks(2 * width).flat_map(move |rows| {
        (0..width).step_by(BLOCK).map(move |unit| [0, width].map(|view| Block::from_slice(&rows[view + unit..])))
    })
}
