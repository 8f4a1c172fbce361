//! The fillings' corrections in training. Most fillings are rare, so each is moved only by the positions that have it,
//! and by `AdaGrad`, whose steps stay as small as their evidence.

use damier_engine::network::deep::windows::{self, FILLINGS};
use damier_engine::network::deep::{Corrections, ONE};
use damier_system::memory::prefetch;

/// The evidence that a filling starts with, which keeps its first steps small.
const PRIOR: f32 = 0.05;
/// A correction is stored in steps of this, over its evidence to the power below. That spends the file's bits where
/// they lower the loss most.
const COARSENESS: f32 = 0.03;
const POWER: f32 = 0.4;
/// The most that the corrections of one unit may hold, so that a browser has little to fetch however long the training.
const BITS_PER_UNIT: f64 = 70_000.0;
const FLOATS_PER_LINE: usize = 16;

pub(super) struct CorrectionModel {
    width: usize,
    /// A row for each table and filling. Then each row's evidence: the sum of its gradients' mean squares so far.
    pub values: Vec<f32>,
}

impl CorrectionModel {
    pub fn zeros(width: usize) -> Self {
        Self { width, values: vec![0.0; Corrections::STEPS * (width + 1)] }
    }

    /// The evidence is told from the steps, so that more training does not undo what is well known.
    pub fn copy_of(known: &Corrections, known_width: usize, width: usize) -> Self {
        let mut model = Self::zeros(width);
        let (rows, evidence) = model.values.split_at_mut(Corrections::STEPS * width);
        for ((row, evidence), (step, counts)) in rows.chunks_mut(width).zip(evidence).zip(known.iter(known_width)) {
            let step = f32::from(step) / f32::from(ONE);
            row.iter_mut().zip(counts).for_each(|(weight, &count)| *weight = step * f32::from(count));
            *evidence = if step > 0.0 { (COARSENESS / step).powf(1.0 / POWER) } else { 0.0 };
        }
        model
    }

    #[inline(always)]
    pub fn row(&self, number: usize) -> &[f32] {
        &self.values[number * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn prefetch(&self, number: Option<&usize>) {
        if let Some(&number) = number {
            self.row(number).iter().step_by(FLOATS_PER_LINE).for_each(prefetch);
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, number: usize, gradient: &[f32], rate: f32) {
        let evidence = &mut self.values[Corrections::STEPS * self.width + number];
        *evidence += super::sparse::dot(gradient, gradient) / self.width as f32;
        let rate = rate / (*evidence + PRIOR).sqrt();
        for (weight, slope) in self.values[number * self.width..].iter_mut().zip(gradient) {
            *weight -= rate * slope;
        }
    }

    /// `lost` is what rounding took from the rows of the windows' inputs, which the corrections make up for.
    pub fn quantised(&self, lost: &[f32]) -> Corrections {
        let (mut coarseness, budget) = (COARSENESS, BITS_PER_UNIT * self.width as f64);
        loop {
            let corrections = self.in_steps(coarseness, lost);
            if bits_in(&corrections.counts) <= budget || coarseness > 10.0 * COARSENESS {
                return corrections;
            }
            coarseness *= 1.04;
        }
    }

    fn in_steps(&self, coarseness: f32, lost: &[f32]) -> Corrections {
        /// Less than a half, as a count nearer to 0 is cheaper.
        const ROUNDING: f32 = 0.42;
        let mut corrections = Corrections { steps: Vec::new(), counts: Vec::new() };
        for (number, evidence) in self.values[Corrections::STEPS * self.width..].iter().enumerate() {
            let mut row = self.row(number).to_vec();
            for input in windows::inputs(number / FILLINGS, number % FILLINGS) {
                row.iter_mut().zip(&lost[input * self.width..]).for_each(|(weight, lost)| *weight += lost);
            }
            let step = ((f32::from(ONE) * coarseness / evidence.powf(POWER)).round() as u8).max(1);
            let count = |weight: &f32| (weight * f32::from(ONE) / f32::from(step) + ROUNDING.copysign(*weight)) as i8;
            let is_needed = row.iter().any(|weight| count(weight) != 0);
            corrections.steps.push(if is_needed { step } else { 0 });
            corrections.counts.extend(row.iter().filter(|_| is_needed).map(count));
        }
        corrections
    }
}

/// Their entropy, which is about what they compress to.
fn bits_in(counts: &[i8]) -> f64 {
    let mut tallies = [0.0; 256];
    for count in counts {
        tallies[usize::from(count.cast_unsigned())] += 1.0;
    }
    tallies.into_iter().filter(|&tally| tally > 0.0).map(|tally| tally * (counts.len() as f64 / tally).log2()).sum()
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn corrections_get_coarser_until_they_fit() {
        let (mut model, mut random) = (CorrectionModel::zeros(1), crate::selfplay::random_for(1, 1));
        let (rows, evidence) = model.values.split_at_mut(Corrections::STEPS);
        rows.fill_with(|| random.random_range(-0.2f32..0.2) * random.random::<f32>().powi(2));
        evidence.fill(1.0);
        let lost = vec![0.0; windows::TABLES * windows::INPUTS];
        assert!(bits_in(&model.in_steps(COARSENESS, &lost).counts) > BITS_PER_UNIT);
        assert!((0.6..=1.0).contains(&(bits_in(&model.quantised(&lost).counts) / BITS_PER_UNIT)));
    }
}
