//! A model is a network in floating point, as it is trained. This file has the trait that the flat and deep models
//! implement, and their shared code for the output layer.

use damier_engine::network::inputs::{DIRECT_INPUTS, OUTPUT_BUCKETS};
use damier_engine::network::{Body, Head, LOGIT_SCALE, MAX_OUTPUT_WEIGHT, OUTPUT_SCALE};

use crate::data::Sample;

pub(super) trait Model: Sync {
    /// One thread's working memory. `as_mut` gives the gradient that it has summed, in the same layout as the
    /// parameters.
    type Worker: AsMut<[f32]> + Send;
    /// The number of consecutive positions of a game that stay together when the data is shuffled. They are called a
    /// run.
    const SEQUENCE_LENGTH: usize;
    /// The size of a mini-batch.
    const POSITIONS_PER_STEP: usize;

    /// All dense parameters: the body's, then the head's output weights and its direct weights.
    fn values(&self) -> &[f32];
    fn values_mut(&mut self) -> &mut [f32];
    /// The number of activations that the body passes to the head.
    fn units(&self) -> usize;
    fn worker(&self) -> Self::Worker;
    /// The forward pass, which returns the runs' summed cross-entropy. With `with_gradient`, a backward pass also adds
    /// their gradient to the worker's.
    fn pass(&self, worker: &mut Self::Worker, sequences: &[&[Sample]], with_gradient: bool) -> f64;
    fn clip_body(&mut self);
    fn quantised_body(&self) -> Body;

    /// The factor on the learning rate for the [`CHUNK`](super::optimiser::CHUNK) of parameters that begins at this
    /// index.
    fn rate_factor(&self, _index: usize) -> f32 {
        1.0
    }

    /// The sparse parameters, which few positions touch, with their optimiser's state. They are not among the `values`,
    /// and `AdamW` does not update them.
    fn sparse_values(&self) -> &[f32] {
        &[]
    }

    fn sparse_values_mut(&mut self) -> &mut [f32] {
        &mut []
    }

    /// Updates the sparse parameters from the worker's last pass.
    fn update_sparse(&mut self, _worker: &Self::Worker, _rate: f32) {}

    /// The index of the head's first parameter.
    fn head_start(&self) -> usize {
        self.values().len() - OUTPUT_BUCKETS * (self.units() + DIRECT_INPUTS)
    }

    /// Clips every weight to the range that the quantised network can hold.
    fn clip(&mut self) {
        self.clip_body();
        let (start, count) = (self.head_start(), OUTPUT_BUCKETS * self.units());
        clip(&mut self.values_mut()[start..][..count], MAX_OUTPUT_WEIGHT, OUTPUT_SCALE);
    }

    fn quantised_head(&self) -> Head {
        let (output_weights, direct) = self.values()[self.head_start()..].split_at(OUTPUT_BUCKETS * self.units());
        let direct = direct.as_chunks().0.iter();
        let direct = direct.map(|row| row.map(|value| (value * LOGIT_SCALE as f32).round() as i32));
        Head { output_weights: quantised(output_weights, OUTPUT_SCALE), direct: direct.collect() }
    }
}

pub(super) fn clip(weights: &mut [f32], limit: i16, scale: i32) {
    let limit = f32::from(limit) / scale as f32;
    for weight in weights {
        *weight = weight.clamp(-limit, limit);
    }
}

pub(super) fn quantised(weights: &[f32], scale: i32) -> Vec<i16> {
    weights.iter().map(|weight| (weight * scale as f32).round() as i16).collect()
}

/// The inverse of [`quantised`].
pub(super) fn floats(weights: &[i16], scale: i32) -> Vec<f32> {
    weights.iter().map(|&weight| f32::from(weight) / scale as f32).collect()
}

pub(super) fn copy_direct(to: &mut [f32], source: &Head) {
    for (to, &from) in to.iter_mut().zip(source.direct.as_flattened()) {
        *to = from as f32 / LOGIT_SCALE as f32;
    }
}

/// Copies the rows of a matrix into the beginnings of those of a wider one.
pub(super) fn copy_rows(to: &mut [f32], width: usize, from: &[f32], source_width: usize) {
    for (to, from) in to.chunks_mut(width).zip(from.chunks(source_width)) {
        to[..source_width].copy_from_slice(from);
    }
}

/// Clips to 0..=1. Each comparison compiles to one instruction, whereas `clamp` would also have to handle NaN.
#[inline(always)]
pub(super) fn clipped_relu(sum: f32) -> f32 {
    let positive = if sum > 0.0 { sum } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}

/// The cross-entropy, and its derivative with respect to the logit. Only -|logit| is exponentiated, which cannot
/// overflow.
#[inline(always)]
pub(super) fn loss_and_gradient(logit: f32, target: f32) -> (f32, f32) {
    let odds = (-logit.abs()).exp();
    let share = (if logit > 0.0 { 1.0 } else { odds }) / (1.0 + odds);
    ((1.0 + odds).ln() + logit.max(0.0) - target * logit, share - target)
}
