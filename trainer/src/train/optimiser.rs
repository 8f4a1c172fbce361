//! The `AdamW` optimiser (Loshchilov and Hutter, "Decoupled Weight Decay Regularization").

use super::gradient::Worker;
use super::model::Model;

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;
/// Gradients are sums over a step's positions, so this is tiny beside any real one.
const EPSILON: f32 = 1e-4;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct AdamW {
    pub mean: Vec<f32>,
    pub square: Vec<f32>,
}

impl AdamW {
    pub fn new(model: &Model) -> Self {
        Self { mean: vec![0.0; model.values.len()], square: vec![0.0; model.values.len()] }
    }

    /// Takes the workers' gradients, leaving zeros. Steps count from 1.
    pub fn step(&mut self, model: &mut Model, workers: &mut [Worker], rate: f32, step: u64) {
        let Some((first, others)) = workers.split_first_mut() else { return };
        let gradient = &mut first.gradient.values;
        for other in others {
            gradient.iter_mut().zip(&mut other.gradient.values).for_each(|(sum, part)| *sum += std::mem::take(part));
        }
        let unbiased = (1.0 - MEMORY.powf(step as f32)).sqrt() / (1.0 - MOMENTUM.powf(step as f32));
        let moments = self.mean.iter_mut().zip(&mut self.square);
        for ((weight, slope), (mean, square)) in model.values.iter_mut().zip(gradient).zip(moments) {
            // The speck keeps an idle weight's moments from sinking into the slow subnormal numbers.
            let slope = std::mem::take(slope) + 1e-15;
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - MEMORY) * (slope * slope - *square);
            *weight -= rate * (unbiased * *mean / (square.sqrt() + EPSILON) + WEIGHT_DECAY * *weight);
        }
        model.clip();
    }
}
