//! The last layer, and its lean towards a side that plays for a win.

use super::inputs::{DIRECT, OUTPUTS};
use super::{BLOCK, Block, MAX_OUTPUT_WEIGHT};

/// The weights from the hidden layer and the material to the logit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// For each of [`OUTPUTS`], a row for the view of the side to move, then a row for the other view.
    pub outputs: Vec<i16>,
    /// For each output, the weights of [`direct`](super::inputs::direct), in units of [`LOGIT_SCALE`](super::LOGIT_SCALE).
    pub direct: Vec<[i32; DIRECT]>,
}

impl Head {
    pub(super) fn has_width(&self, width: usize) -> bool {
        self.outputs.len() == OUTPUTS * 2 * width && self.direct.len() == OUTPUTS
    }

    pub(super) fn is_in_range(&self) -> bool {
        self.outputs.iter().all(|weight| (-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight))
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

    /// For each output, and in it for each block of units, the rows of both views.
    pub(super) fn blocks(&self) -> impl Iterator<Item = [Block; 2]> {
        let width = self.outputs.len() / (2 * OUTPUTS);
        self.outputs.chunks(2 * width).flat_map(move |rows| {
            (0..width).step_by(BLOCK).map(move |unit| [0, width].map(|view| Block::from_slice(&rows[view + unit..])))
        })
    }
}
