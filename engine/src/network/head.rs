//! The output layer.

use super::inputs::{DIRECT_INPUTS, OUTPUT_BUCKETS};
use super::{MAX_OUTPUT_WEIGHT, NetworkError, check_range};

/// The output layer's weights, which turn the body's activations and the material balance into a logit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// One row for each of the [`OUTPUT_BUCKETS`], with a weight for each activation.
    pub output_weights: Vec<i16>,
    /// For each output bucket, the weights of the [`direct`](super::inputs::direct) inputs, scaled by
    /// [`LOGIT_SCALE`](super::LOGIT_SCALE).
    pub direct: Vec<[i32; DIRECT_INPUTS]>,
}

impl Head {
    pub(super) fn check(&self, units: usize) -> Result<(), NetworkError> {
        if [self.output_weights.len(), self.direct.len()] != [OUTPUT_BUCKETS * units, OUTPUT_BUCKETS] {
            return Err(NetworkError::Shape);
        }
        check_range(&self.output_weights, MAX_OUTPUT_WEIGHT)
    }
}
