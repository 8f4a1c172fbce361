//! A deep network in floating point.

mod gradient;
mod residuals;
mod rows;
mod sparse;

use damier_engine::network::deep::{Deep, ONE, SCALES_AND_LIMITS, SECOND_WIDTH, lengths, piece_row, split, split_mut};
use damier_engine::network::inputs::{
    DIRECT_INPUTS, FIRST_BUCKET_WITH_KINGS_ON_BOTH_SIDES, OUTPUT_BUCKETS, layer_stack,
};
use damier_engine::network::{Body, Head, OUTPUT_SCALE};
use damier_system::cpu::{Cpu, InstructionSet};
use damier_system::with_cpu;
use rand::Rng;

use self::gradient::Worker;
use self::residuals::ResidualModel;
use self::rows::PatternRows;
use super::model::{Model, clip, copy_direct, copy_rows, floats, quantised};
use crate::data::Sample;

/// A factor on the learning rate, so that the same `--learning-rate` suits both flat and deep networks.
const RATE_FACTOR: f32 = 6.0;
/// The factor features get a quarter of the learning rate, since each man is in up to four windows.
const INPUT_RATE_FACTOR: f32 = RATE_FACTOR / 4.0;
const RESIDUAL_RATE_FACTOR: f32 = 10.0;

pub(super) struct DeepModel {
    width: usize,
    values: Vec<f32>,
    residuals: ResidualModel,
}

impl DeepModel {
    /// A model with random weights, except for the direct weights, which are those of `head`. All layer stacks begin
    /// with the same weights, so that their gradients pull the shared feature transformer the same way.
    pub fn random_init(width: usize, head: &Head, random: &mut impl Rng) -> Self {
        let length = lengths(width).iter().sum::<usize>() + OUTPUT_BUCKETS * (width + SECOND_WIDTH + DIRECT_INPUTS);
        let mut model = Self { width, values: vec![0.0; length], residuals: ResidualModel::zeros(width) };
        let mut noise = |count: usize, size: f32| (0..count).map(|_| random.random_range(-size..size)).collect();
        let repeat = |to: &mut [f32], parts: &[Vec<f32>]| {
            to.iter_mut().zip(parts.iter().flatten().cycle()).for_each(|(to, from)| *to = *from);
        };
        let [inputs, pieces, second] = split_mut(&mut model.values, width);
        repeat(inputs, &[noise(inputs.len(), 0.04)]);
        pieces[..OUTPUT_BUCKETS * width].fill(0.3);
        repeat(second, &[noise(width * SECOND_WIDTH, 0.1), vec![0.4; SECOND_WIDTH]]);
        let (output_weights, direct) = model.head_mut();
        repeat(output_weights, &[noise(width, 0.1), noise(SECOND_WIDTH, 0.3)]);
        copy_direct(direct, head);
        model
    }

    /// A model that starts out evaluating as `source` does. Units that `source` lacks get random input weights and zero
    /// outgoing weights.
    pub fn starting_from(source: &Deep, head: &Head, width: usize, random: &mut impl Rng) -> Self {
        let residuals = ResidualModel::copy_of(&source.residuals, source.width, width);
        let mut model = Self { residuals, ..Self::random_init(width, head, random) };
        let from =
            |matrix: usize| floats(split(&source.values, source.width)[matrix], SCALES_AND_LIMITS[matrix].0.into());
        // Each chunk has `per_unit` values for each first-layer unit, and then `SECOND_WIDTH` more. Copies both parts,
        // with zeros between them for the new units.
        let widen = |to: &mut [f32], from: &[f32], per_unit: usize| {
            let (wide, narrow) = (width * per_unit, source.width * per_unit);
            for (to, from) in to.chunks_mut(wide + SECOND_WIDTH).zip(from.chunks(narrow + SECOND_WIDTH)) {
                to.copy_from_slice(&[&from[..narrow], &vec![0.0; wide - narrow], &from[narrow..]].concat());
            }
        };
        let [inputs, pieces, second] = split_mut(&mut model.values, width);
        copy_rows(inputs, width, &from(0), source.width);
        copy_rows(pieces, width, &from(1), source.width);
        widen(second, &from(2), SECOND_WIDTH);
        widen(model.head_mut().0, &floats(&head.output_weights, OUTPUT_SCALE), 1);
        model
    }

    /// For each of the `values`, whether only positions with kings on both sides use it.
    pub fn weights_for_kings_on_both_sides(&self) -> Vec<bool> {
        let (width, bucket) = (self.width, FIRST_BUCKET_WITH_KINGS_ON_BOTH_SIDES);
        let (stack, mut marks) = (layer_stack(bucket, true), vec![false; self.values.len()]);
        let (body, head) = marks.split_at_mut(self.head_start());
        let [_, pieces, second] = split_mut(body, width);
        let (output_weights, direct) = head.split_at_mut(OUTPUT_BUCKETS * self.units());
        pieces[bucket * width..OUTPUT_BUCKETS * width].fill(true);
        pieces[piece_row(stack, 0) * width..].fill(true);
        second[stack * (width + 1) * SECOND_WIDTH..].fill(true);
        output_weights[bucket * self.units()..].fill(true);
        direct[bucket * DIRECT_INPUTS..].fill(true);
        marks
    }

    /// The body's dense weights, as the engine's integers.
    pub fn quantised_values(&self) -> Vec<i16> {
        let matrices = split(&self.values, self.width).into_iter().zip(SCALES_AND_LIMITS);
        matrices.flat_map(|(matrix, (scale, _))| quantised(matrix, scale.into())).collect()
    }

    fn head_mut(&mut self) -> (&mut [f32], &mut [f32]) {
        let (start, units) = (self.head_start(), self.units());
        self.values[start..].split_at_mut(OUTPUT_BUCKETS * units)
    }
}

impl Model for DeepModel {
    type Worker = Worker;
    const SEQUENCE_LENGTH: usize = 1;
    const POSITIONS_PER_STEP: usize = 16_384;

    fn values(&self) -> &[f32] {
        &self.values
    }

    fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    fn units(&self) -> usize {
        self.width + SECOND_WIDTH
    }

    fn worker(&self) -> Worker {
        Worker::new(self)
    }

    fn pass(&self, worker: &mut Worker, sequences: &[&[Sample]], with_gradient: bool) -> f64 {
        with_cpu!(InstructionSet::best(), |cpu| worker.pass(cpu, self, sequences, with_gradient))
    }

    fn rate_factor(&self, index: usize) -> f32 {
        if index < lengths(self.width)[0] { INPUT_RATE_FACTOR } else { RATE_FACTOR }
    }

    fn sparse_values(&self) -> &[f32] {
        &self.residuals.values
    }

    fn sparse_values_mut(&mut self) -> &mut [f32] {
        &mut self.residuals.values
    }

    fn update_sparse(&mut self, worker: &Worker, rate: f32) {
        let PatternRows { patterns, gradient, .. } = &worker.rows;
        with_cpu!(InstructionSet::best(), |cpu| cpu.run(
            #[inline(always)]
            || for (place, gradient) in gradient.chunks(self.width).enumerate() {
                self.residuals.prefetch(patterns.get(place + 3));
                self.residuals.learn(patterns[place], gradient, RESIDUAL_RATE_FACTOR * rate);
            }
        ));
    }

    fn clip_body(&mut self) {
        for (matrix, (scale, limit)) in split_mut(&mut self.values, self.width).into_iter().zip(SCALES_AND_LIMITS) {
            clip(matrix, limit, scale.into());
        }
    }

    fn quantised_body(&self) -> Body {
        let values = self.quantised_values();
        let kept = floats(split(&values, self.width)[0], ONE.into());
        let rounding_errors: Vec<_> = self.values.iter().zip(kept).map(|(exact, kept)| exact - kept).collect();
        Body::Deep(Deep { width: self.width, values, residuals: self.residuals.quantised(&rounding_errors) })
    }
}
