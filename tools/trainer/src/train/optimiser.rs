//! The `AdamW` optimiser (Loshchilov and Hutter, "Decoupled Weight Decay Regularization").

use rayon::prelude::*;

use super::model::Model;

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;
/// Gradients are sums over a step's positions, so this is tiny beside any real one.
const EPSILON: f32 = 1e-4;
/// The parameters that a thread takes at a time.
pub(super) const PART: usize = 2048;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct AdamW {
    pub mean: Vec<f32>,
    pub square: Vec<f32>,
}

impl AdamW {
    pub fn new(model: &impl Model) -> Self {
        Self { mean: vec![0.0; model.values().len()], square: vec![0.0; model.values().len()] }
    }

    /// Takes the workers' gradients, leaving zeros. Steps count from 1.
    pub fn step<M: Model>(&mut self, model: &mut M, workers: &mut [M::Worker], rate: f32, step: u64) {
        let unbiased = (1.0 - MEMORY.powf(step as f32)).sqrt() / (1.0 - MOMENTUM.powf(step as f32));
        let paces: Vec<_> = (0..self.mean.len()).step_by(PART).map(|value| model.pace(value)).collect();
        let mut gradients: Vec<_> = workers.iter_mut().map(|worker| worker.as_mut().chunks_mut(PART)).collect();
        let moments = self.mean.chunks_mut(PART).zip(self.square.chunks_mut(PART));
        let parts = model.values_mut().chunks_mut(PART).zip(moments).map(|(weights, (means, squares))| {
            let gradients = gradients.iter_mut().filter_map(Iterator::next).collect();
            Part { weights, means, squares, gradients }
        });
        parts.collect::<Vec<_>>().into_par_iter().zip(paces).for_each(|(part, pace)| part.step(rate * pace, unbiased));
        model.clip();
    }
}

/// Some of the parameters, with their moments and each worker's gradient.
struct Part<'a> {
    weights: &'a mut [f32],
    means: &'a mut [f32],
    squares: &'a mut [f32],
    gradients: Vec<&'a mut [f32]>,
}

impl Part<'_> {
    fn step(mut self, rate: f32, unbiased: f32) {
        let Some((gradient, others)) = self.gradients.split_first_mut() else { return };
        for other in others {
            gradient.iter_mut().zip(other.iter_mut()).for_each(|(sum, part)| *sum += std::mem::take(part));
        }
        let moments = self.means.iter_mut().zip(self.squares);
        for ((weight, slope), (mean, square)) in self.weights.iter_mut().zip(gradient.iter_mut()).zip(moments) {
            // The speck keeps an idle weight's moments from sinking into the slow subnormal numbers.
            let slope = std::mem::take(slope) + 1e-15;
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - MEMORY) * (slope * slope - *square);
            *weight -= rate * (unbiased * *mean / (square.sqrt() + EPSILON) + WEIGHT_DECAY * *weight);
        }
    }
}
