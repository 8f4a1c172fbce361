//! Training of the patterns' residuals. Most patterns are rare, so a residual is updated only in steps where its
//! pattern occurs. The optimiser is `AdaGrad`, which moves a residual less the more gradient it has already seen.

use damier_engine::network::deep::windows::{self, PATTERNS};
use damier_engine::network::deep::{ONE, Residuals};
use damier_system::memory::prefetch;

/// Added to each pattern's sum of squared gradients, to keep its first updates small.
const INITIAL_SUM_OF_SQUARES: f32 = 0.05;
/// A residual's quantisation step is `COARSENESS / sum_of_squares.powf(STEP_EXPONENT)`. Frequent patterns get finer
/// steps, which spends the file's bits where they lower the loss most.
const COARSENESS: f32 = 0.03;
const STEP_EXPONENT: f32 = 0.4;
/// The budget for the compressed residuals, for each unit of width. It keeps the browser's download small. Quantisation
/// stops trying to meet it at ten times `COARSENESS`.
const BITS_PER_UNIT: f64 = 70_000.0;
/// The number of floats in a cache line.
const FLOATS_PER_LINE: usize = 16;

pub(super) struct ResidualModel {
    width: usize,
    /// One row for each pattern of each table. After all the rows comes each pattern's `AdaGrad` sum: the mean square
    /// of its row's gradient, summed over all steps.
    pub values: Vec<f32>,
}

impl ResidualModel {
    pub fn zeros(width: usize) -> Self {
        Self { width, values: vec![0.0; Residuals::COUNT * (width + 1)] }
    }

    /// Converts stored residuals to floats. Each `AdaGrad` sum is recovered from the quantisation step, so that further
    /// training does not undo what is well learned.
    pub fn copy_of(source: &Residuals, source_width: usize, width: usize) -> Self {
        let mut model = Self::zeros(width);
        let (rows, sum_of_squares) = model.values.split_at_mut(Residuals::COUNT * width);
        for ((row, sum_of_squares), (step, counts)) in
            rows.chunks_mut(width).zip(sum_of_squares).zip(source.iter(source_width))
        {
            let step = f32::from(step) / f32::from(ONE);
            row.iter_mut().zip(counts).for_each(|(weight, &count)| *weight = step * f32::from(count));
            *sum_of_squares = if step > 0.0 { (COARSENESS / step).powf(1.0 / STEP_EXPONENT) } else { 0.0 };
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
        let sum_of_squares = &mut self.values[Residuals::COUNT * self.width + number];
        *sum_of_squares += super::sparse::dot(gradient, gradient) / self.width as f32;
        let rate = rate / (*sum_of_squares + INITIAL_SUM_OF_SQUARES).sqrt();
        for (weight, slope) in self.values[number * self.width..].iter_mut().zip(gradient) {
            *weight -= rate * slope;
        }
    }

    /// Quantises the residuals, ever more coarsely until they fit the budget. They also absorb `rounding_errors`, the
    /// quantisation errors of the factor features' weights.
    pub fn quantised(&self, rounding_errors: &[f32]) -> Residuals {
        let (mut coarseness, budget) = (COARSENESS, BITS_PER_UNIT * self.width as f64);
        loop {
            let residuals = self.quantised_with(coarseness, rounding_errors);
            if entropy_bits(&residuals.counts) <= budget || coarseness > 10.0 * COARSENESS {
                return residuals;
            }
            coarseness *= 1.04;
        }
    }

    fn quantised_with(&self, coarseness: f32, rounding_errors: &[f32]) -> Residuals {
        /// Less than a half, which rounds a little towards 0, since smaller counts compress better.
        const ROUNDING: f32 = 0.42;
        let mut residuals = Residuals { steps: Vec::new(), counts: Vec::new() };
        for (number, sum_of_squares) in self.values[Residuals::COUNT * self.width..].iter().enumerate() {
            let mut row = self.row(number).to_vec();
            for input in windows::inputs(number / PATTERNS, number % PATTERNS) {
                row.iter_mut().zip(&rounding_errors[input * self.width..]).for_each(|(weight, error)| *weight += error);
            }
            let step = ((f32::from(ONE) * coarseness / sum_of_squares.powf(STEP_EXPONENT)).round() as u8).max(1);
            let count = |weight: &f32| (weight * f32::from(ONE) / f32::from(step) + ROUNDING.copysign(*weight)) as i8;
            let is_needed = row.iter().any(|weight| count(weight) != 0);
            residuals.steps.push(if is_needed { step } else { 0 });
            residuals.counts.extend(row.iter().filter(|_| is_needed).map(count));
        }
        residuals
    }
}

/// The entropy of the counts, which is about the size that they compress to.
fn entropy_bits(counts: &[i8]) -> f64 {
    let mut histogram = [0.0; 256];
    for count in counts {
        histogram[usize::from(count.cast_unsigned())] += 1.0;
    }
    histogram
        .into_iter()
        .filter(|&frequency| frequency > 0.0)
        .map(|frequency| frequency * (counts.len() as f64 / frequency).log2())
        .sum()
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn residuals_get_coarser_until_they_fit() {
        let (mut model, mut random) = (ResidualModel::zeros(1), crate::selfplay::seeded_rng(1, 1));
        let (rows, sum_of_squares) = model.values.split_at_mut(Residuals::COUNT);
        rows.fill_with(|| random.random_range(-0.2f32..0.2) * random.random::<f32>().powi(2));
        sum_of_squares.fill(1.0);
        let rounding_errors = vec![0.0; windows::TABLES * windows::INPUTS];
        assert!(entropy_bits(&model.quantised_with(COARSENESS, &rounding_errors).counts) > BITS_PER_UNIT);
        assert!((0.6..=1.0).contains(&(entropy_bits(&model.quantised(&rounding_errors).counts) / BITS_PER_UNIT)));
    }
}
