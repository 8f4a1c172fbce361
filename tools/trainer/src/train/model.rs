//! What training asks of a network in floating point, and the head that every kind of it ends in.

use damier_engine::network::inputs::{DIRECT, OUTPUTS};
use damier_engine::network::{Body, Head, LOGIT_SCALE, MAX_OUTPUT_WEIGHT, OUTPUT_SCALE};

use crate::data::Sample;

pub(super) trait Model: Sync {
    /// One thread's working memory. It lends the gradient that it has summed, laid out as the parameters.
    type Worker: AsMut<[f32]> + Send;
    /// The positions of a game that are learned one after another.
    const RUN: usize;
    const POSITIONS_PER_STEP: usize;

    /// All parameters: the body's, then the head's output weights and its direct weights.
    fn values(&self) -> &[f32];
    fn values_mut(&mut self) -> &mut [f32];
    /// The activations that the head weighs.
    fn units(&self) -> usize;
    fn worker(&self) -> Self::Worker;
    /// The runs' summed cross-entropy. If it `learns`, it adds them to the worker's gradient.
    fn pass(&self, worker: &mut Self::Worker, runs: &[&[Sample]], learns: bool) -> f64;
    fn clip_body(&mut self);
    fn quantised_body(&self) -> Body;

    /// What the learning rate is multiplied by for the parameters from this one to the end of its
    /// [`PART`](super::optimiser::PART).
    fn pace(&self, _value: usize) -> f32 {
        1.0
    }

    /// The state of any parameters that few positions touch. They are not among the values, and learn by their own rule.
    fn sparse_values(&self) -> &[f32] {
        &[]
    }

    fn sparse_values_mut(&mut self) -> &mut [f32] {
        &mut []
    }

    /// Learns those from the worker's last pass.
    fn learn_sparse(&mut self, _worker: &Self::Worker, _rate: f32) {}

    fn head_start(&self) -> usize {
        self.values().len() - OUTPUTS * (self.units() + DIRECT)
    }

    /// Keeps every weight within what the integer network can hold.
    fn clip(&mut self) {
        self.clip_body();
        let (start, count) = (self.head_start(), OUTPUTS * self.units());
        clip(&mut self.values_mut()[start..][..count], MAX_OUTPUT_WEIGHT, OUTPUT_SCALE);
    }

    fn quantised_head(&self) -> Head {
        let (outputs, direct) = self.values()[self.head_start()..].split_at(OUTPUTS * self.units());
        let direct = direct.as_chunks().0.iter();
        let direct = direct.map(|row| row.map(|value| (value * LOGIT_SCALE as f32).round() as i32));
        Head { outputs: quantised(outputs, OUTPUT_SCALE), direct: direct.collect() }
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

pub(super) fn floats(weights: &[i16], scale: i32) -> Vec<f32> {
    weights.iter().map(|&weight| f32::from(weight) / scale as f32).collect()
}

pub(super) fn copy_direct(to: &mut [f32], known: &Head) {
    for (to, &from) in to.iter_mut().zip(known.direct.as_flattened()) {
        *to = from as f32 / LOGIT_SCALE as f32;
    }
}

/// Copies the rows of a matrix into the beginnings of those of a wider one.
pub(super) fn copy_rows(to: &mut [f32], width: usize, from: &[f32], known_width: usize) {
    for (to, from) in to.chunks_mut(width).zip(from.chunks(known_width)) {
        to[..known_width].copy_from_slice(from);
    }
}

/// Two comparisons, which become one instruction each; `clamp` would also have to look after NaN.
#[inline(always)]
pub(super) fn clipped(sum: f32) -> f32 {
    let positive = if sum > 0.0 { sum } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}

/// The cross-entropy, and its derivative by the logit. It is written around -|logit|, which cannot overflow.
#[inline(always)]
pub(super) fn loss_and_error(logit: f32, target: f32) -> (f32, f32) {
    let odds = (-logit.abs()).exp();
    let share = (if logit > 0.0 { 1.0 } else { odds }) / (1.0 + odds);
    ((1.0 + odds).ln() + logit.max(0.0) - target * logit, share - target)
}
