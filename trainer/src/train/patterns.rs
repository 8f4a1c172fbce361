//! The pattern tables in training. Most fillings are rare, so each weight is moved only by the positions that have it,
//! and by `AdaGrad`, whose steps stay as small as their evidence.

use damier_engine::network::{FILLINGS, Fillings, PATTERN_SCALE, Patterns};
use damier_system::memory::prefetch;

/// For one epoch. More epochs share it, as they bring no new evidence.
pub(super) const LEARNING_RATE: f32 = 0.12;

/// For each window and filling: the weight, and one plus the squares of its gradients so far. Empty for a network
/// without patterns.
#[derive(Clone, Debug, Default)]
pub(super) struct PatternModel(pub Vec<[f32; 2]>);

#[inline(always)]
fn places(fillings: &Fillings) -> impl Iterator<Item = usize> {
    fillings.iter().enumerate().map(|(window, &filling)| window * FILLINGS + usize::from(filling))
}

impl PatternModel {
    pub fn new(known: Option<&Patterns>) -> Self {
        let weights = known.into_iter().flat_map(|patterns| patterns.0.as_flattened());
        Self(weights.map(|&weight| [f32::from(weight) / PATTERN_SCALE as f32, 1.0]).collect())
    }

    #[inline(always)]
    pub fn prefetch(&self, fillings: &Fillings) {
        places(fillings).for_each(|place| prefetch(&self.0[place]));
    }

    #[inline(always)]
    pub fn logit(&self, fillings: &Fillings) -> f32 {
        places(fillings).map(|place| self.0[place][0]).sum()
    }

    /// Takes each position's fillings with the loss's derivative by its logit.
    pub fn learn(&mut self, errors: &[(Fillings, f32)], rate: f32) {
        const AHEAD: usize = 4;
        for (number, (fillings, error)) in errors.iter().enumerate() {
            errors.get(number + AHEAD).inspect(|(fillings, _)| self.prefetch(fillings));
            for place in places(fillings) {
                let [weight, evidence] = &mut self.0[place];
                *evidence += error * error;
                *weight -= rate * error / evidence.sqrt();
            }
        }
    }

    pub fn quantised(&self) -> Option<Patterns> {
        let mut patterns = (!self.0.is_empty()).then(Patterns::zeros)?;
        for (rounded, [weight, _]) in patterns.0.as_flattened_mut().iter_mut().zip(&self.0) {
            *rounded = (weight * PATTERN_SCALE as f32).round() as i8;
        }
        Some(patterns)
    }
}
