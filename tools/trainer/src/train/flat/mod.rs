//! A flat network in floating point.

mod gradient;

use damier_engine::network::flat::{Flat, INPUT_SCALE, MAX_INPUT_WEIGHT};
use damier_engine::network::inputs::{DIRECT, FEATURES, OUTPUTS, sees, stage, stages};
use damier_engine::network::{Body, Head, OUTPUT_SCALE};
use damier_system::cpu::InstructionSet;
use damier_system::with_cpu;
use rand::Rng;

use self::gradient::Worker;
use super::model::{Model, clip, copy_direct, copy_rows, floats, quantised};
use crate::data::Sample;

/// The biases are the row of a feature that every position has.
const BIAS_ROW: usize = FEATURES;
const ROWS_PER_STAGE: usize = FEATURES + 1;

/// Parameters, or anything else that has one number for each of them.
#[derive(Clone, Debug)]
pub(super) struct FlatModel {
    width: usize,
    staged: bool,
    values: Vec<f32>,
}

/// The lengths of a model's parts, in their order: each stage's inputs with its biases, outputs, direct weights.
fn part_lengths(width: usize, staged: bool) -> [usize; 3] {
    [stages(staged) * ROWS_PER_STAGE * width, OUTPUTS * 2 * width, OUTPUTS * DIRECT]
}

impl FlatModel {
    pub fn zeros(width: usize, staged: bool) -> Self {
        Self { width, staged, values: vec![0.0; part_lengths(width, staged).iter().sum()] }
    }

    #[inline(always)]
    fn parts(&self) -> [&[f32]; 3] {
        let [inputs, outputs, _] = part_lengths(self.width, self.staged);
        [&self.values[..inputs], &self.values[inputs..inputs + outputs], &self.values[inputs + outputs..]]
    }

    #[inline(always)]
    fn parts_mut(&mut self) -> [&mut [f32]; 3] {
        let [inputs, outputs, _] = part_lengths(self.width, self.staged);
        let (inputs, rest) = self.values.split_at_mut(inputs);
        let (outputs, direct) = rest.split_at_mut(outputs);
        [inputs, outputs, direct]
    }

    /// Units that `known` lacks are all zero. If it has one stage, each stage begins as that one.
    fn copy_of(known: &Flat, head: &Head, width: usize, staged: bool) -> Self {
        let mut model = Self::zeros(width, staged);
        let [inputs, outputs, direct] = model.parts_mut();
        let known_stages = known.inputs.chunks(FEATURES * known.width).zip(known.biases.chunks(known.width));
        for (inputs, rows) in inputs.chunks_mut(ROWS_PER_STAGE * width).zip(known_stages.cycle()) {
            copy_rows(inputs, width, &floats(&[rows.0, rows.1].concat(), INPUT_SCALE), known.width);
        }
        copy_rows(outputs, width, &floats(&head.outputs, OUTPUT_SCALE), known.width);
        copy_direct(direct, head);
        model
    }

    /// Units that `known` lacks or does not use get random inputs and no output, so the model starts out evaluating
    /// as it does. If it has stages, they stay.
    pub fn starting_from(known: &Flat, head: &Head, width: usize, staged: bool, random: &mut impl Rng) -> Self {
        let staged = staged || known.staged;
        let mut model = Self::copy_of(known, head, width, staged);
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
}

impl Model for FlatModel {
    type Worker = Worker;
    const RUN: usize = 8;
    const POSITIONS_PER_STEP: usize = 8192;

    fn values(&self) -> &[f32] {
        &self.values
    }

    fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    fn units(&self) -> usize {
        2 * self.width
    }

    fn worker(&self) -> Worker {
        Worker::new(self)
    }

    fn pass(&self, worker: &mut Worker, runs: &[&[Sample]], learns: bool) -> f64 {
        with_cpu!(InstructionSet::best(), |cpu| worker.pass(cpu, self, runs, learns))
    }

    fn clip_body(&mut self) {
        clip(self.parts_mut()[0], MAX_INPUT_WEIGHT, INPUT_SCALE);
    }

    fn quantised_body(&self) -> Body {
        let by_stage = self.parts()[0].chunks(ROWS_PER_STAGE * self.width);
        let (inputs, biases): (Vec<_>, Vec<_>) = by_stage.map(|rows| rows.split_at(BIAS_ROW * self.width)).unzip();
        let mut inputs = quantised(&inputs.concat(), INPUT_SCALE);
        // Weights that no position uses would only make the file harder to compress.
        for (row, weights) in inputs.chunks_mut(self.width).enumerate() {
            if !sees(row / FEATURES, row % FEATURES, self.staged) {
                weights.fill(0);
            }
        }
        let biases = quantised(&biases.concat(), INPUT_SCALE);
        Body::Flat(Flat { width: self.width, staged: self.staged, inputs, biases })
    }
}
