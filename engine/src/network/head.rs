//! The last layer.

use super::inputs::{DIRECT, OUTPUTS};
use super::{MAX_OUTPUT_WEIGHT, NetworkError, check_range};

/// The weights from the activations and the material to the logit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// For each of [`OUTPUTS`], a weight for each activation.
    pub outputs: Vec<i16>,
    /// For each output, the weights of [`direct`](super::inputs::direct), in units of [`LOGIT_SCALE`](super::LOGIT_SCALE).
    pub direct: Vec<[i32; DIRECT]>,
}

impl Head {
    pub(super) fn check(&self, units: usize) -> Result<(), NetworkError> {
        if [self.outputs.len(), self.direct.len()] != [OUTPUTS * units, OUTPUTS] {
            return Err(NetworkError::Shape);
        }
        check_range(&self.outputs, MAX_OUTPUT_WEIGHT)
    }
}
