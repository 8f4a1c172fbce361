//! A body of two layers, whose input features are local patterns of men.
//!
//! The board, from the perspective of the side to move, is covered by overlapping [`windows`]. The men in a window give
//! a pattern index, which selects a row of weights. The feature transformer sums those rows, and in positions with
//! kings also a row for each piece. It is computed afresh for each position. Its activations (squared clipped `ReLU`)
//! feed a small second layer, of which there is one for each layer stack. The head reads the activations of both
//! layers.
//!
//! Wider layers and more windows lower the loss by only a few percent, for a slower search and a larger file. Updating
//! only the rows that have changed is no faster, since the others are in the processor's cache anyway.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod layers;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod residuals;
mod transformer;
pub mod windows;

pub(super) use layers::{HEADS, Layers, OutputWeights};
pub use residuals::Residuals;

use super::inputs::{FEATURES, FIRST_STACK_WITH_KINGS, LAYER_STACKS, OUTPUT_BUCKETS};
use super::{NetworkError, check_range};
use windows::TABLES;

/// The number of units in the second layer. Twice as many do not lower the loss.
pub const SECOND_WIDTH: usize = 32;
/// The quantisation scale of both layers' sums and of the feature transformer's weights: the integer that stands for
/// 1.0.
pub const ONE: i16 = 128;
/// The quantisation scale of the second layer's weights, which must fit a byte.
const SECOND_WEIGHT_SCALE: i16 = 64;
/// The widest deep body. The expanded pattern rows take 26 MiB for each 128 units.
pub const MAX_WIDTH: usize = 512;

/// For each matrix of [`split`], its quantisation scale and its largest allowed weight.
pub const SCALES_AND_LIMITS: [(i16, i16); 3] = [(ONE, 255), (ONE, 512), (SECOND_WEIGHT_SCALE, 127)];

/// The number of weights in each matrix of [`split`].
pub fn lengths(width: usize) -> [usize; 3] {
    [TABLES * windows::INPUTS * width, piece_row(LAYER_STACKS, 0) * width, LAYER_STACKS * (width + 1) * SECOND_WIDTH]
}

/// Splits a body's values into three matrices, each stored row by row:
///
/// 1. For each pattern table, one row for each of its [`windows::inputs`].
/// 2. The feature transformer's bias for each output bucket, and then the rows that [`piece_row`] numbers.
/// 3. For each layer stack, the weights from each first-layer unit to the second layer, and then that layer's bias.
#[inline(always)]
pub fn split<T>(mut values: &[T], width: usize) -> [&[T]; 3] {
    lengths(width).map(|length| values.split_off(..length).unwrap_or_default())
}

#[inline(always)]
pub fn split_mut<T>(mut values: &mut [T], width: usize) -> [&mut [T]; 3] {
    lengths(width).map(|length| values.split_off_mut(..length).unwrap_or_default())
}

/// The row, in the second matrix of [`split`], of a piece-square feature in a layer stack with kings.
#[inline(always)]
pub fn piece_row(stack: usize, feature: usize) -> usize {
    OUTPUT_BUCKETS + (stack - FIRST_STACK_WITH_KINGS) * FEATURES + feature
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deep {
    /// The number of units in the feature transformer.
    pub width: usize,
    /// The three matrices of [`split`].
    pub values: Vec<i16>,
    pub residuals: Residuals,
}

impl Deep {
    pub(super) fn check(&self) -> Result<(), NetworkError> {
        let Self { width, ref values, ref residuals } = *self;
        if width > MAX_WIDTH || values.len() != lengths(width).iter().sum() || !residuals.has_width(width) {
            return Err(NetworkError::Shape);
        }
        split(values, width)
            .into_iter()
            .zip(SCALES_AND_LIMITS)
            .try_for_each(|(matrix, (_, limit))| check_range(matrix, limit))
    }
}
