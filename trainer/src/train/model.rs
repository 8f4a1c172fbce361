//! The network in floating point, as one flat list of parameters.

use damier_engine::network::inputs::{DIRECT, FEATURES, OUTPUTS, sees, stage, stages};
use damier_engine::network::{
    Head, INPUT_SCALE, LOGIT_SCALE, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, OUTPUT_SCALE, Weights,
};
use rand::Rng;

use super::patterns::PatternModel;

/// The biases are the row of a feature that every position has.
pub(super) const BIAS_ROW: usize = FEATURES;
pub(super) const ROWS_PER_STAGE: usize = FEATURES + 1;

/// Parameters, or anything else that has one number for each of them.
#[derive(Clone, Debug)]
pub(super) struct Model {
    pub width: usize,
    pub staged: bool,
    pub values: Vec<f32>,
    pub patterns: PatternModel,
}

/// The lengths of a model's parts, in their order: each stage's inputs with its biases, outputs, direct weights.
fn part_lengths(width: usize, staged: bool) -> [usize; 3] {
    [stages(staged) * ROWS_PER_STAGE * width, OUTPUTS * 2 * width, OUTPUTS * DIRECT]
}

impl Model {
    pub fn zeros(width: usize, staged: bool) -> Self {
        Self {
            width,
            staged,
            values: vec![0.0; part_lengths(width, staged).iter().sum()],
            patterns: PatternModel::default(),
        }
    }

    #[inline(always)]
    pub fn parts(&self) -> [&[f32]; 3] {
        let [inputs, outputs, _] = part_lengths(self.width, self.staged);
        [&self.values[..inputs], &self.values[inputs..inputs + outputs], &self.values[inputs + outputs..]]
    }

    #[inline(always)]
    pub fn parts_mut(&mut self) -> [&mut [f32]; 3] {
        let [inputs, outputs, _] = part_lengths(self.width, self.staged);
        let (inputs, rest) = self.values.split_at_mut(inputs);
        let (outputs, direct) = rest.split_at_mut(outputs);
        [inputs, outputs, direct]
    }

    /// Units that `known` lacks are all zero. If it has one stage, each stage begins as that one.
    pub fn copy_of(known: &Weights, width: usize, staged: bool) -> Self {
        let mut model = Self { patterns: PatternModel::new(known.patterns.as_ref()), ..Self::zeros(width, staged) };
        let [inputs, outputs, direct] = model.parts_mut();
        let copy = |to: &mut [f32], from: &[i16], scale: i32| {
            for (to, from) in to.chunks_mut(width).zip(from.chunks(known.width)) {
                to.iter_mut().zip(from).for_each(|(to, &from)| *to = f32::from(from) / scale as f32);
            }
        };
        let known_stages = known.inputs.chunks(FEATURES * known.width).zip(known.biases.chunks(known.width));
        for (inputs, known) in inputs.chunks_mut(ROWS_PER_STAGE * width).zip(known_stages.cycle()) {
            copy(inputs, &[known.0, known.1].concat(), INPUT_SCALE);
        }
        copy(outputs, &known.head.outputs, OUTPUT_SCALE);
        for (to, &from) in direct.iter_mut().zip(known.head.direct.as_flattened()) {
            *to = from as f32 / LOGIT_SCALE as f32;
        }
        model
    }

    /// Units that `known` lacks or does not use get random inputs and no output, so the model starts out evaluating
    /// as it does. If it has stages, they stay.
    pub fn starting_from(known: &Weights, width: usize, staged: bool, random: &mut impl Rng) -> Self {
        let staged = staged || known.staged;
        let mut model = Self::copy_of(known, width, staged);
        let [inputs, outputs, _] = model.parts_mut();
        for (number, inputs) in inputs.chunks_mut(ROWS_PER_STAGE * width).enumerate() {
            let rows = || outputs.chunks(width).enumerate().filter(|(row, _)| stage(row / 2, staged) == number);
            for unit in (0..width).filter(|&unit| rows().all(|(_, weights)| weights[unit] == 0.0)) {
                inputs[unit..].iter_mut().step_by(width).for_each(|weight| *weight = random.random_range(-0.1..0.1));
                inputs[BIAS_ROW * width + unit] = 0.2;
            }
        }
        model
    }

    /// Keeps every weight within what the integer network can hold.
    pub fn clip(&mut self) {
        let [inputs, outputs, _] = self.parts_mut();
        for (part, limit, scale) in
            [(inputs, MAX_INPUT_WEIGHT, INPUT_SCALE), (outputs, MAX_OUTPUT_WEIGHT, OUTPUT_SCALE)]
        {
            let limit = f32::from(limit) / scale as f32;
            for weight in part {
                *weight = weight.clamp(-limit, limit);
            }
        }
    }

    /// With the variant and the calibration of `from`. Its contempt was for another hidden layer.
    pub fn quantised(&self, from: &Weights) -> Weights {
        let round =
            |values: &[f32], scale: i32| values.iter().map(|value| (value * scale as f32).round() as i16).collect();
        let [inputs, outputs, direct] = self.parts();
        let by_stage = inputs.chunks(ROWS_PER_STAGE * self.width).map(|rows| rows.split_at(BIAS_ROW * self.width));
        let (inputs, biases): (Vec<_>, Vec<_>) = by_stage.unzip();
        let mut inputs: Vec<_> = round(&inputs.concat(), INPUT_SCALE);
        // Weights that no position uses would only make the file harder to compress.
        for (row, weights) in inputs.chunks_mut(self.width).enumerate() {
            if !sees(row / FEATURES, row % FEATURES, self.staged) {
                weights.fill(0);
            }
        }
        let direct =
            direct.as_chunks().0.iter().map(|row| row.map(|value| (value * LOGIT_SCALE as f32).round() as i32));
        Weights {
            variant: from.variant,
            calibration: from.calibration,
            width: self.width,
            staged: self.staged,
            inputs,
            biases: round(&biases.concat(), INPUT_SCALE),
            head: Head { outputs: round(outputs, OUTPUT_SCALE), direct: direct.collect() },
            patterns: self.patterns.quantised(),
            contempt: None,
        }
    }
}
