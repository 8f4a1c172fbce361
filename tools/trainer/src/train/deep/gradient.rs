//! A deep network's loss and its gradient.

use damier_board::Position;
use damier_engine::network::deep::{SECOND_WIDTH, piece_row, split, split_mut};
use damier_engine::network::inputs::{self, DIRECT_INPUTS, FIRST_STACK_WITH_KINGS, OUTPUT_BUCKETS};
use damier_system::cpu::Cpu;

use super::DeepModel;
use super::rows::PatternRows;
use super::sparse::{SparseEntry, add_row_gradients, add_rows, dot, factor_gradient, for_each_positive};
use crate::data::Sample;
use crate::train::model::{Model, clipped_relu, loss_and_gradient};

struct BucketedSample {
    position: Position,
    bucket: usize,
    target: f32,
}

pub(in crate::train) struct Worker {
    /// The gradient, summed over the positions since the optimiser's last step.
    gradient: Vec<f32>,
    pub(super) rows: PatternRows,
    // The fields below are what the forward pass stores about one position for the backward pass.
    /// The feature transformer's rows other than the patterns': the bias, and any piece-square features.
    pieces: Vec<SparseEntry>,
    /// The second layer's inputs: the first layer's nonzero activations, and last the bias.
    active: Vec<SparseEntry>,
    /// The clipped sums of both layers. `activations` holds their squares.
    sums: Vec<f32>,
    activations: Vec<f32>,
    direct: [f32; DIRECT_INPUTS],
    /// The derivative of the loss with respect to each sum.
    delta: Vec<f32>,
}

impl AsMut<[f32]> for Worker {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.gradient
    }
}

impl Worker {
    pub fn new(model: &DeepModel) -> Self {
        let units = vec![0.0; model.units()];
        Self {
            gradient: vec![0.0; model.values.len()],
            rows: PatternRows::default(),
            pieces: Vec::new(),
            active: Vec::new(),
            sums: units.clone(),
            activations: units.clone(),
            direct: [0.0; DIRECT_INPUTS],
            delta: units,
        }
    }

    pub fn pass(&mut self, cpu: impl Cpu, model: &DeepModel, sequences: &[&[Sample]], with_gradient: bool) -> f64 {
        // Samples are sorted by output bucket: one bucket's weights and gradient fit the fastest CPU cache, and those
        // of all buckets do not.
        let mut by_bucket = [const { Vec::new() }; OUTPUT_BUCKETS];
        for sample in sequences.concat() {
            let position = sample.position();
            let bucket = inputs::output_bucket(position.own(), position.enemy(), position.kings());
            by_bucket[bucket].push(BucketedSample { position, bucket, target: sample.target });
        }
        cpu.run(
            #[inline(always)]
            || {
                self.rows.forward(model, by_bucket.iter().flatten().map(|sample| &sample.position));
                let mut total = 0.0;
                for (number, sample) in by_bucket.iter().flatten().enumerate() {
                    let windows = self.rows.terms(number);
                    let (loss, error) = loss_and_gradient(self.forward(model, sample, &windows), sample.target);
                    total += f64::from(loss);
                    if with_gradient {
                        self.backward(model, sample.bucket, &windows, error);
                    }
                }
                if with_gradient {
                    self.rows.backward(model.width, &mut self.gradient);
                }
                total
            },
        )
    }

    /// The forward pass of one position, which returns its logit.
    #[inline(always)]
    fn forward(
        &mut self,
        model: &DeepModel,
        BucketedSample { position, bucket, .. }: &BucketedSample,
        windows: &[SparseEntry],
    ) -> f32 {
        let (width, units, stack) = (model.width, model.units(), inputs::layer_stack(*bucket, true));
        let [.., pieces, second] = split(&model.values, width);
        self.pieces.clear();
        self.pieces.push(SparseEntry::one_hot(*bucket));
        if stack >= FIRST_STACK_WITH_KINGS {
            inputs::for_each_feature(position, |feature| {
                self.pieces.push(SparseEntry::one_hot(piece_row(stack, feature)));
            });
        }
        self.sums.fill(0.0);
        add_rows::<64>(&mut self.sums[..width], &self.rows.values, windows);
        add_rows::<64>(&mut self.sums[..width], pieces, &self.pieces);
        activate(&mut self.sums[..width], &mut self.activations[..width]);

        let first_row = stack * (width + 1);
        self.active.clear();
        for_each_positive(
            &self.activations[..width],
            #[inline(always)]
            |unit, factor| self.active.push(SparseEntry { row: (first_row + unit) as u32, factor }),
        );
        self.active.push(SparseEntry::one_hot(first_row + width));
        add_rows::<SECOND_WIDTH>(&mut self.sums[width..], second, &self.active);
        activate(&mut self.sums[width..], &mut self.activations[width..]);

        self.direct = inputs::direct(position.own(), position.enemy(), position.kings()).map(|input| input as f32);
        let (output_weights, direct) = model.values[model.head_start()..].split_at(OUTPUT_BUCKETS * units);
        let direct = direct[bucket * DIRECT_INPUTS..].iter().zip(self.direct).map(|(weight, input)| weight * input);
        dot(&self.activations, &output_weights[bucket * units..]) + direct.sum::<f32>()
    }

    #[inline(always)]
    fn backward(&mut self, model: &DeepModel, bucket: usize, windows: &[SparseEntry], error: f32) {
        let (width, units) = (model.width, model.units());
        let (body_gradient, head_gradient) = self.gradient.split_at_mut(model.head_start());
        let ([.., piece_gradient, second_gradient], (output_gradient, direct_gradient)) =
            (split_mut(body_gradient, width), head_gradient.split_at_mut(OUTPUT_BUCKETS * units));
        for (total, input) in direct_gradient[bucket * DIRECT_INPUTS..].iter_mut().zip(self.direct) {
            *total += error * input;
        }
        for (total, activation) in output_gradient[bucket * units..].iter_mut().zip(&self.activations) {
            *total += error * activation;
        }
        for (delta, weight) in self.delta.iter_mut().zip(&model.values[model.head_start() + bucket * units..]) {
            *delta = error * weight;
        }

        let (first_delta, second_delta) = self.delta.split_at_mut(width);
        activate_backward(second_delta, &self.sums[width..]);
        add_row_gradients::<SECOND_WIDTH>(second_gradient, second_delta, &self.active);
        let (second, first_row) = (split(&model.values, width)[2], inputs::layer_stack(bucket, true) * (width + 1));
        for &term in &self.active[..self.active.len() - 1] {
            first_delta[term.row as usize - first_row] += factor_gradient(second, &second_delta[..SECOND_WIDTH], term);
        }

        activate_backward(first_delta, &self.sums[..width]);
        add_row_gradients::<64>(piece_gradient, first_delta, &self.pieces);
        add_row_gradients::<64>(&mut self.rows.gradient, first_delta, windows);
    }
}

#[inline(always)]
fn activate(sums: &mut [f32], activations: &mut [f32]) {
    for (sum, activation) in sums.iter_mut().zip(activations) {
        *sum = clipped_relu(*sum);
        *activation = *sum * *sum;
    }
}

/// Turns derivatives with respect to the activations into derivatives with respect to their sums.
#[inline(always)]
fn activate_backward(delta: &mut [f32], sums: &[f32]) {
    for (delta, &sum) in delta.iter_mut().zip(sums) {
        *delta *= if sum < 1.0 { 2.0 * sum } else { 0.0 };
    }
}
