//! The last layer, and its lean towards a side that plays for a win.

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

    /// This many percent of the way to `other`. The logit is linear in these weights, so it moves as far.
    pub(super) fn towards(&self, other: &Self, percent: u8) -> Self {
        let mix = |from: i64, to: i64| from + ((to - from) * i64::from(percent) + 50).div_euclid(100);
        let outputs = self.outputs.iter().zip(&other.outputs).map(|(&from, &to)| mix(from.into(), to.into()) as i16);
        let direct = self.direct.iter().zip(&other.direct);
        let direct =
            direct.map(|(from, to)| std::array::from_fn(|input| mix(from[input].into(), to[input].into()) as i32));
        Self { outputs: outputs.collect(), direct: direct.collect() }
    }
}
