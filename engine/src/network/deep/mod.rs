//! A body of two layers, which sees the men in local patterns.
//!
//! The side to move looks through overlapping [`windows`], and each way to fill one has a row of weights. The clipped
//! squares of those rows' sum are the first layer; where there are kings, a row for each piece joins that sum. It
//! feeds a small second layer, which the stage chooses. The head weighs both layers.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod corrections;
mod first;
mod layers;
mod portable;
pub mod windows;

pub use corrections::Corrections;
pub(super) use layers::Layers;

use super::inputs::{FEATURES, FIRST_STAGE_WITH_KINGS, OUTPUTS, STAGES};
use super::{NetworkError, check_range};
use windows::TABLES;

/// The units of the second layer.
pub const SECOND: usize = 32;
/// A layer's sum for an activation of 1, and so the first layer's weight for 1.
pub const ONE: i16 = 128;
/// The second layer's weights are bytes.
const SECOND_WEIGHT_SCALE: i16 = 64;
/// The rows take 26 MiB for each block of units.
pub const MAX_WIDTH: usize = 512;

/// The weights of each matrix of [`split`]: their value for 1, and their limit.
pub const SCALES: [(i16, i16); 3] = [(ONE, 255), (ONE, 512), (SECOND_WEIGHT_SCALE, 127)];

pub fn lengths(width: usize) -> [usize; 3] {
    [TABLES * windows::INPUTS * width, piece_row(STAGES, 0) * width, STAGES * (width + 1) * SECOND]
}

/// A body's values, as the rows of three matrices:
///
/// 1. for each table, the row of each of its [`windows::inputs`];
/// 2. the first layer's bias for each output, and then the rows of [`piece_row`];
/// 3. for each stage, the row from each unit to the second layer, and then that layer's bias.
#[inline(always)]
pub fn split<T>(mut values: &[T], width: usize) -> [&[T]; 3] {
    lengths(width).map(|length| values.split_off(..length).unwrap_or_default())
}

#[inline(always)]
pub fn split_mut<T>(mut values: &mut [T], width: usize) -> [&mut [T]; 3] {
    lengths(width).map(|length| values.split_off_mut(..length).unwrap_or_default())
}

/// The row of a feature in a stage with kings.
#[inline(always)]
pub fn piece_row(stage: usize, feature: usize) -> usize {
    OUTPUTS + (stage - FIRST_STAGE_WITH_KINGS) * FEATURES + feature
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deep {
    /// The units of the first layer.
    pub width: usize,
    pub values: Vec<i16>,
    pub corrections: Corrections,
}

impl Deep {
    pub(super) fn check(&self) -> Result<(), NetworkError> {
        let Self { width, ref values, ref corrections } = *self;
        if width > MAX_WIDTH || values.len() != lengths(width).iter().sum() || !corrections.has_width(width) {
            return Err(NetworkError::Shape);
        }
        split(values, width).into_iter().zip(SCALES).try_for_each(|(matrix, (_, limit))| check_range(matrix, limit))
    }
}
