//! The generalised sequential probability ratio test (GSPRT), as in Michel Van den Bergh's notes for Fishtest: each
//! hypothesis stands for the maximum-likelihood (MLE) distribution of pairs that has its Elo.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::pentanomial::{NORMALISED_ELO_SCALE, PAIR_SCORES, Pentanomial, mean_and_deviation};

/// Replaces a count of zero, so that no class of pairs has probability zero.
const EPSILON: f64 = 1e-3;
/// The maximum size of an Elo bound, positive or negative.
const MAX_ELO: f64 = 200.0;

/// What the bounds of a test measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// Ordinary Elo.
    Logistic,
    /// Normalised Elo, with which a test's length does not depend on the draw rate.
    Normalised,
}

impl fmt::Display for EloModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The hypothesis that a test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// H0: the first engine's lead is at most the lower bound.
    NotStronger,
    /// H1: it is at least the upper bound.
    Stronger,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SprtError {
    #[error("the SPRT's bounds must rise and lie within ±{MAX_ELO} Elo, which {0} and {1} do not")]
    Bounds(f64, f64),
    #[error("the SPRT's error rates must lie between 0 and 0.5, which {0} does not")]
    ErrorRate(f64),
}

/// A test of whether the first engine leads by `elo0` or by `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    model: EloModel,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// The default for both error rates, alpha and beta.
    pub const ERROR_RATE: f64 = 0.05;

    pub fn new(model: EloModel, elo0: f64, elo1: f64) -> Result<Self, SprtError> {
        if -MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_ELO {
            Ok(Self { model, elo0, elo1, alpha: Self::ERROR_RATE, beta: Self::ERROR_RATE })
        } else {
            Err(SprtError::Bounds(elo0, elo1))
        }
    }

    /// Sets the probabilities of a false positive (`alpha`) and a false negative (`beta`).
    pub fn with_error_rates(self, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        match [alpha, beta].into_iter().find(|&rate| !(rate > 0.0 && rate < 0.5)) {
            Some(rate) => Err(SprtError::ErrorRate(rate)),
            None => Ok(Self { alpha, beta, ..self }),
        }
    }

    /// The lower and upper LLR bounds, at which the test accepts H0 and H1.
    pub fn thresholds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The log-likelihood ratio (LLR) of H1 against H0.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(EPSILON));
        let total: f64 = counts.iter().sum();
        let observed = counts.map(|count| count / total);
        let [probs0, probs1] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloModel::Logistic => mle_with_mean(&observed, 1.0 / (1.0 + 10f64.powf(-elo / 400.0))),
            EloModel::Normalised => mle_with_t_value(&observed, elo / NORMALISED_ELO_SCALE),
        });
        (0..counts.len()).map(|kind| counts[kind] * (probs1[kind] / probs0[kind]).ln()).sum()
    }

    /// The verdict, once the pairs are enough for one.
    pub fn decide(&self, pairs: &Pentanomial) -> Option<Decision> {
        let (llr, (lower, upper)) = (self.llr(pairs), self.thresholds());
        (llr >= upper).then_some(Decision::Stronger).or((llr <= lower).then_some(Decision::NotStronger))
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}, {}]", self.model, self.elo0, self.elo1)
    }
}

fn mle_with_mean(observed: &[f64; 5], mean: f64) -> [f64; 5] {
    mle_with_zero_mean(observed, &PAIR_SCORES.map(|score| score - mean))
}

/// The MLE distribution whose mean is `t_value` standard deviations above one half. That constraint is not linear, so
/// it is linearised around the last guess and solved repeatedly.
fn mle_with_t_value(observed: &[f64; 5], t_value: f64) -> [f64; 5] {
    const ITERATIONS: usize = 24;
    (0..ITERATIONS).fold([0.2; 5], |guess, _| {
        let (mean, deviation) = mean_and_deviation(&guess);
        let spread = |score: f64| deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0;
        let excess = PAIR_SCORES.map(|score| score - 0.5 - t_value * spread(score));
        let is_reachable = excess.iter().any(|&value| value < 0.0) && excess.iter().any(|&value| value > 0.0);
        if is_reachable { mle_with_zero_mean(observed, &excess) } else { guess }
    })
}

/// The MLE distribution under which `values`, which have both signs, have mean zero. Bisection finds the Lagrange
/// multiplier `lambda`, and the distribution is then `observed / (1 + lambda * value)`.
fn mle_with_zero_mean(observed: &[f64; 5], values: &[f64; 5]) -> [f64; 5] {
    const BISECTIONS: usize = 60;
    let distribution = |lambda: f64| std::array::from_fn(|kind| observed[kind] / (1.0 + lambda * values[kind]));
    let mut low = -1.0 / values.iter().copied().fold(f64::MIN, f64::max);
    let mut high = -1.0 / values.iter().copied().fold(f64::MAX, f64::min);
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        let mean: f64 = distribution(middle).iter().zip(values).map(|(probs, value)| probs * value).sum();
        *(if mean > 0.0 { &mut low } else { &mut high }) = middle;
    }
    distribution(f64::midpoint(low, high))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_known_failure_with_logistic_bounds() {
        let (test, pairs) =
            (Sprt::new(EloModel::Logistic, 0.5, 2.5).unwrap(), Pentanomial([223, 9863, 21279, 10037, 246]));
        assert_eq!(format!("{:.2}", test.llr(&pairs)), "-3.07");
        assert_eq!(test.decide(&pairs), Some(Decision::NotStronger));
    }

    #[test]
    fn a_known_pass_with_normalised_bounds() {
        let (test, pairs) =
            (Sprt::new(EloModel::Normalised, 0.0, 2.0).unwrap(), Pentanomial([20, 1334, 3810, 1569, 35]));
        assert_eq!(format!("{:.2}", test.llr(&pairs)), "2.95");
        assert_eq!(test.decide(&pairs), Some(Decision::Stronger));
    }

    #[test]
    fn lopsided_counts_give_a_ratio_of_the_right_sign() {
        for model in [EloModel::Logistic, EloModel::Normalised] {
            for (elo1, count) in [(2.0, 1), (10.0, 30), (50.0, 1000), (MAX_ELO, 100_000)] {
                for kind in 0..5 {
                    let mut pairs = Pentanomial::default();
                    pairs.0[kind] = count;
                    let llr = Sprt::new(model, 0.0, elo1).unwrap().llr(&pairs);
                    assert!(llr.is_finite() && (llr > 0.0) == (kind > 2), "{model} {elo1} {pairs:?}: {llr}");
                }
            }
        }
    }

    #[test]
    fn equal_engines_seldom_pass() {
        let test = Sprt::new(EloModel::Logistic, 0.0, 30.0).unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut passes = || {
            let mut pairs = Pentanomial::default();
            loop {
                pairs.0[[1, 2, 2, 2, 3][random.random_range(0..5)]] += 1;
                if let Some(decision) = test.decide(&pairs) {
                    return decision == Decision::Stronger;
                }
            }
        };
        assert!((2..=18).contains(&(0..200).filter(|_| passes()).count()));
    }

    #[test]
    fn nonsense_is_refused() {
        assert!(Sprt::new(EloModel::Logistic, 5.0, 0.0).is_err());
        assert!(Sprt::new(EloModel::Logistic, f64::NAN, 1.0).is_err());
        assert!(Sprt::new(EloModel::Logistic, 0.0, 1.0).unwrap().with_error_rates(0.05, 0.0).is_err());
    }
}
