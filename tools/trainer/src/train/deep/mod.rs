//! A deep network in floating point.

mod corrections;
mod gradient;
mod rows;
mod sparse;

use damier_engine::network::deep::{Deep, ONE, SCALES, SECOND, lengths, split, split_mut};
use damier_engine::network::inputs::{DIRECT, OUTPUTS};
use damier_engine::network::{Body, Head, OUTPUT_SCALE};
use damier_system::cpu::{Cpu, InstructionSet};
use damier_system::with_cpu;
use rand::Rng;

use self::corrections::CorrectionModel;
use self::gradient::Worker;
use self::rows::Rows;
use super::model::{Model, clip, copy_direct, copy_rows, floats, quantised};
use crate::data::Sample;

/// What the learning rate is multiplied by, so that one rate suits both kinds of network.
const PACE: f32 = 6.0;
/// The windows' inputs go slower, as a man is in up to four windows.
const INPUT_PACE: f32 = PACE / 4.0;
const CORRECTION_PACE: f32 = 10.0;

pub(super) struct DeepModel {
    width: usize,
    values: Vec<f32>,
    corrections: CorrectionModel,
}

impl DeepModel {
    /// Random weights, but for the direct ones of `head`. All stages begin alike, so that they ask the same of the
    /// first layer.
    pub fn fresh(width: usize, head: &Head, random: &mut impl Rng) -> Self {
        let length = lengths(width).iter().sum::<usize>() + OUTPUTS * (width + SECOND + DIRECT);
        let mut model = Self { width, values: vec![0.0; length], corrections: CorrectionModel::zeros(width) };
        let mut noise = |count: usize, size: f32| (0..count).map(|_| random.random_range(-size..size)).collect();
        let repeat = |to: &mut [f32], parts: &[Vec<f32>]| {
            to.iter_mut().zip(parts.iter().flatten().cycle()).for_each(|(to, from)| *to = *from);
        };
        let [inputs, pieces, second] = split_mut(&mut model.values, width);
        repeat(inputs, &[noise(inputs.len(), 0.04)]);
        pieces[..OUTPUTS * width].fill(0.3);
        repeat(second, &[noise(width * SECOND, 0.1), vec![0.4; SECOND]]);
        let (outputs, direct) = model.head_mut();
        repeat(outputs, &[noise(width, 0.1), noise(SECOND, 0.3)]);
        copy_direct(direct, head);
        model
    }

    /// Units that `known` lacks get random inputs and no output, so the model starts out evaluating as it does.
    pub fn starting_from(known: &Deep, head: &Head, width: usize, random: &mut impl Rng) -> Self {
        let corrections = CorrectionModel::copy_of(&known.corrections, known.width, width);
        let mut model = Self { corrections, ..Self::fresh(width, head, random) };
        let from = |matrix: usize| floats(split(&known.values, known.width)[matrix], SCALES[matrix].0.into());
        // For rows that go on with the second layer's units after the first layer's.
        let widen = |to: &mut [f32], from: &[f32], per_unit: usize| {
            let (wide, narrow) = (width * per_unit, known.width * per_unit);
            for (to, from) in to.chunks_mut(wide + SECOND).zip(from.chunks(narrow + SECOND)) {
                to.copy_from_slice(&[&from[..narrow], &vec![0.0; wide - narrow], &from[narrow..]].concat());
            }
        };
        let [inputs, pieces, second] = split_mut(&mut model.values, width);
        copy_rows(inputs, width, &from(0), known.width);
        copy_rows(pieces, width, &from(1), known.width);
        widen(second, &from(2), SECOND);
        widen(model.head_mut().0, &floats(&head.outputs, OUTPUT_SCALE), 1);
        model
    }

    fn head_mut(&mut self) -> (&mut [f32], &mut [f32]) {
        let (start, units) = (self.head_start(), self.units());
        self.values[start..].split_at_mut(OUTPUTS * units)
    }
}

impl Model for DeepModel {
    type Worker = Worker;
    const RUN: usize = 1;
    const POSITIONS_PER_STEP: usize = 16_384;

    fn values(&self) -> &[f32] {
        &self.values
    }

    fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    fn units(&self) -> usize {
        self.width + SECOND
    }

    fn worker(&self) -> Worker {
        Worker::new(self)
    }

    fn pass(&self, worker: &mut Worker, runs: &[&[Sample]], learns: bool) -> f64 {
        with_cpu!(InstructionSet::best(), |cpu| worker.pass(cpu, self, runs, learns))
    }

    fn pace(&self, value: usize) -> f32 {
        if value < lengths(self.width)[0] { INPUT_PACE } else { PACE }
    }

    fn sparse_values(&self) -> &[f32] {
        &self.corrections.values
    }

    fn sparse_values_mut(&mut self) -> &mut [f32] {
        &mut self.corrections.values
    }

    fn learn_sparse(&mut self, worker: &Worker, rate: f32) {
        let Rows { fillings, gradient, .. } = &worker.rows;
        with_cpu!(InstructionSet::best(), |cpu| cpu.run(
            #[inline(always)]
            || for (place, gradient) in gradient.chunks(self.width).enumerate() {
                self.corrections.prefetch(fillings.get(place + 3));
                self.corrections.learn(fillings[place], gradient, CORRECTION_PACE * rate);
            }
        ));
    }

    fn clip_body(&mut self) {
        for (matrix, (scale, limit)) in split_mut(&mut self.values, self.width).into_iter().zip(SCALES) {
            clip(matrix, limit, scale.into());
        }
    }

    fn quantised_body(&self) -> Body {
        let matrices = split(&self.values, self.width).into_iter().zip(SCALES);
        let values: Vec<_> = matrices.flat_map(|(matrix, (scale, _))| quantised(matrix, scale.into())).collect();
        let kept = floats(split(&values, self.width)[0], ONE.into());
        let lost: Vec<_> = self.values.iter().zip(kept).map(|(exact, kept)| exact - kept).collect();
        Body::Deep(Deep { width: self.width, values, corrections: self.corrections.quantised(&lost) })
    }
}
