//! The `AdamW` optimiser (Loshchilov and Hutter, "Decoupled Weight Decay Regularization").

use rayon::prelude::*;

use super::model::Model;

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;
/// Larger than Adam's usual epsilon, since gradients here are sums over a mini-batch and not means.
const EPSILON: f32 = 1e-4;
/// The number of parameters that a thread updates at a time.
pub(super) const CHUNK: usize = 2048;

/// The first and second moments: running means of each parameter's gradient and of its square.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct AdamW {
    pub mean: Vec<f32>,
    pub square: Vec<f32>,
}

impl AdamW {
    pub fn new(model: &impl Model) -> Self {
        Self { mean: vec![0.0; model.values().len()], square: vec![0.0; model.values().len()] }
    }

    /// Updates the model from the sum of the workers' gradients, and resets those to zero. `step` counts from 1.
    pub fn step<M: Model>(&mut self, model: &mut M, workers: &mut [M::Worker], rate: f32, step: u64) {
        let bias_correction = (1.0 - BETA_2.powf(step as f32)).sqrt() / (1.0 - BETA_1.powf(step as f32));
        let rate_factors: Vec<_> = (0..self.mean.len()).step_by(CHUNK).map(|index| model.rate_factor(index)).collect();
        let mut gradients: Vec<_> = workers.iter_mut().map(|worker| worker.as_mut().chunks_mut(CHUNK)).collect();
        let moments = self.mean.chunks_mut(CHUNK).zip(self.square.chunks_mut(CHUNK));
        let chunks = model.values_mut().chunks_mut(CHUNK).zip(moments).map(|(weights, (means, squares))| {
            let gradients = gradients.iter_mut().filter_map(Iterator::next).collect();
            Chunk { weights, means, squares, gradients }
        });
        chunks
            .collect::<Vec<_>>()
            .into_par_iter()
            .zip(rate_factors)
            .for_each(|(chunk, rate_factor)| chunk.step(rate * rate_factor, bias_correction));
        model.clip();
    }
}

/// Some of the parameters, with their moments and each worker's gradient.
struct Chunk<'a> {
    weights: &'a mut [f32],
    means: &'a mut [f32],
    squares: &'a mut [f32],
    gradients: Vec<&'a mut [f32]>,
}

impl Chunk<'_> {
    fn step(mut self, rate: f32, bias_correction: f32) {
        let Some((gradient, others)) = self.gradients.split_first_mut() else { return };
        for other in others {
            gradient.iter_mut().zip(other.iter_mut()).for_each(|(sum, value)| *sum += std::mem::take(value));
        }
        let moments = self.means.iter_mut().zip(self.squares);
        for ((weight, gradient_sum), (mean, square)) in self.weights.iter_mut().zip(gradient.iter_mut()).zip(moments) {
            // The tiny addend keeps an unused weight's moments from decaying into subnormal floats, which are slow.
            let gradient_sum = std::mem::take(gradient_sum) + 1e-15;
            *mean += (1.0 - BETA_1) * (gradient_sum - *mean);
            *square += (1.0 - BETA_2) * (gradient_sum * gradient_sum - *square);
            *weight -= rate * (bias_correction * *mean / (square.sqrt() + EPSILON) + WEIGHT_DECAY * *weight);
        }
    }
}
