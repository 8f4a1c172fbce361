//! A flat network in floating point.

mod gradient;

use damier_engine::network::flat::{Flat, INPUT_SCALE, MAX_INPUT_WEIGHT};
use damier_engine::network::inputs::{
    DIRECT_INPUTS, FEATURES, OUTPUT_BUCKETS, can_have_feature, layer_stack, stack_count,
};
use damier_engine::network::{Body, Head, OUTPUT_SCALE};
use damier_system::cpu::InstructionSet;
use damier_system::with_cpu;
use rand::Rng;

use self::gradient::Worker;
use super::model::{Model, clip, copy_direct, copy_rows, floats, quantised};
use crate::data::Sample;

/// The biases are stored as the row of one more feature, which every position has.
const BIAS_ROW: usize = FEATURES;
const ROWS_PER_STACK: usize = FEATURES + 1;

/// A flat network's parameters. The same type holds their gradient.
#[derive(Clone, Debug)]
pub(super) struct FlatModel {
    width: usize,
    staged: bool,
    values: Vec<f32>,
}

/// The lengths of a model's three parts: the feature transformer of each layer stack with its biases, the output
/// weights, and the direct weights.
fn part_lengths(width: usize, staged: bool) -> [usize; 3] {
    [stack_count(staged) * ROWS_PER_STACK * width, OUTPUT_BUCKETS * 2 * width, OUTPUT_BUCKETS * DIRECT_INPUTS]
}

impl FlatModel {
    pub fn zeros(width: usize, staged: bool) -> Self {
        Self { width, staged, values: vec![0.0; part_lengths(width, staged).iter().sum()] }
    }

    #[inline(always)]
    fn parts(&self) -> [&[f32]; 3] {
        let [inputs, output_weights, _] = part_lengths(self.width, self.staged);
        [&self.values[..inputs], &self.values[inputs..inputs + output_weights], &self.values[inputs + output_weights..]]
    }

    #[inline(always)]
    fn parts_mut(&mut self) -> [&mut [f32]; 3] {
        let [inputs, output_weights, _] = part_lengths(self.width, self.staged);
        let (inputs, rest) = self.values.split_at_mut(inputs);
        let (output_weights, direct) = rest.split_at_mut(output_weights);
        [inputs, output_weights, direct]
    }

    /// Converts `source` to floats. Units beyond its width are zero. If it has one layer stack, every stack begins as a
    /// copy of that.
    fn copy_of(source: &Flat, head: &Head, width: usize, staged: bool) -> Self {
        let mut model = Self::zeros(width, staged);
        let [inputs, output_weights, direct] = model.parts_mut();
        let source_stacks = source.inputs.chunks(FEATURES * source.width).zip(source.biases.chunks(source.width));
        for (inputs, rows) in inputs.chunks_mut(ROWS_PER_STACK * width).zip(source_stacks.cycle()) {
            copy_rows(inputs, width, &floats(&[rows.0, rows.1].concat(), INPUT_SCALE), source.width);
        }
        copy_rows(output_weights, width, &floats(&head.output_weights, OUTPUT_SCALE), source.width);
        copy_direct(direct, head);
        model
    }

    /// A model that starts out evaluating as `source` does. Units that `source` lacks or does not use get random input
    /// weights and zero output weights. If `source` has layer stacks, they stay.
    pub fn starting_from(source: &Flat, head: &Head, width: usize, staged: bool, random: &mut impl Rng) -> Self {
        let staged = staged || source.staged;
        let mut model = Self::copy_of(source, head, width, staged);
        let [inputs, output_weights, _] = model.parts_mut();
        for (number, inputs) in inputs.chunks_mut(ROWS_PER_STACK * width).enumerate() {
            let rows =
                || output_weights.chunks(width).enumerate().filter(|(row, _)| layer_stack(row / 2, staged) == number);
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
    const SEQUENCE_LENGTH: usize = 8;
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

    fn pass(&self, worker: &mut Worker, sequences: &[&[Sample]], with_gradient: bool) -> f64 {
        with_cpu!(InstructionSet::best(), |cpu| worker.pass(cpu, self, sequences, with_gradient))
    }

    fn clip_body(&mut self) {
        clip(self.parts_mut()[0], MAX_INPUT_WEIGHT, INPUT_SCALE);
    }

    fn quantised_body(&self) -> Body {
        let by_stack = self.parts()[0].chunks(ROWS_PER_STACK * self.width);
        let (inputs, biases): (Vec<_>, Vec<_>) = by_stack.map(|rows| rows.split_at(BIAS_ROW * self.width)).unzip();
        let mut inputs = quantised(&inputs.concat(), INPUT_SCALE);
        // The weights of features that cannot occur are zeroed, so that the file compresses better.
        for (row, weights) in inputs.chunks_mut(self.width).enumerate() {
            if !can_have_feature(row / FEATURES, row % FEATURES, self.staged) {
                weights.fill(0);
            }
        }
        let biases = quantised(&biases.concat(), INPUT_SCALE);
        Body::Flat(Flat { width: self.width, staged: self.staged, inputs, biases })
    }
}
