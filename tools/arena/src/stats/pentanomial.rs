//! Counts of games and of pairs, and the Elo that they imply.

use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;

use serde::{Deserialize, Serialize};

/// The score, from 0 to 1, of a pair in each of the pentanomial's five classes.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The normalised Elo of a lead of one standard deviation a pair.
pub(super) const NORMALISED_ELO_SCALE: f64 = 800.0 / LN_10 / SQRT_2;
/// Standard deviations on each side of a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// Games won, drawn and lost. It prints as `+3 =5 -2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    /// Counts a game that brought 0, 1 or 2 points.
    pub fn add(&mut self, points: u32) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][points as usize] += 1;
    }

    pub const fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Two for a win and one for a draw, as in draughts tournaments.
    pub const fn points(&self) -> u64 {
        2 * self.wins + self.draws
    }

    /// The score from 0 to 1: the points won, over the points at stake.
    pub fn share(&self) -> f64 {
        self.points() as f64 / (2 * self.games()).max(1) as f64
    }

    /// The share of the games that were drawn.
    pub fn draw_rate(&self) -> f64 {
        self.draws as f64 / self.games().max(1) as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("+{} ={} -{}", self.wins, self.draws, self.losses))
    }
}

/// An Elo difference with its 95% interval. A 100% score is infinite, as is a bound that the games do not determine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Half the width of the interval.
    pub fn margin(&self) -> f64 {
        if self.low.is_finite() && self.high.is_finite() { (self.high - self.low) / 2.0 } else { f64::INFINITY }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:+.2} ± {:.2}", self.value, self.margin()))
    }
}

/// How many pairs of games brought 0, 1, 2, 3 and 4 points, where a win is 2 and a draw 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Counts a pair that brought 0 to 4 points.
    pub fn count(&mut self, points: u32) {
        self.0[points as usize] += 1;
    }

    /// Takes back a [`count`](Self::count).
    pub(crate) fn uncount(&mut self, points: u32) {
        self.0[points as usize] -= 1;
    }

    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The logistic Elo difference. None before the first pair.
    pub fn elo(&self) -> Option<Estimate> {
        let (score, deviation) = self.moments()?;
        Some(self.estimate(score, deviation, logistic_elo))
    }

    /// The lead measured in standard deviations, which does not shrink as draws become more common. There is none
    /// while all pairs have the same score.
    pub fn normalised_elo(&self) -> Option<Estimate> {
        let (score, deviation) = self.moments().filter(|&(_, deviation)| deviation > 0.0)?;
        Some(self.estimate(score, deviation, |score| (score - 0.5) / deviation * NORMALISED_ELO_SCALE))
    }

    /// The likelihood of superiority, from 0 to 1. There is none while all pairs have the same score.
    pub fn los(&self) -> Option<f64> {
        let (score, deviation) = self.moments().filter(|&(_, deviation)| deviation > 0.0)?;
        Some(libm::erfc((0.5 - score) / self.standard_error(deviation) / SQRT_2) / 2.0)
    }

    fn moments(&self) -> Option<(f64, f64)> {
        let pairs = self.pairs();
        (pairs > 0).then(|| mean_and_deviation(&self.0.map(|count| count as f64 / pairs as f64)))
    }

    fn standard_error(&self, deviation: f64) -> f64 {
        deviation / (self.pairs() as f64).sqrt()
    }

    fn estimate(&self, score: f64, deviation: f64, rating: impl Fn(f64) -> f64) -> Estimate {
        // If all pairs have the same score the variance is unknown, so the interval is infinite rather than zero.
        let margin = if deviation > 0.0 { Z_95 * self.standard_error(deviation) } else { f64::INFINITY };
        Estimate { value: rating(score), low: rating(score - margin), high: rating(score + margin) }
    }
}

/// The mean and standard deviation of a pair's score, given the probability of each class.
pub(super) fn mean_and_deviation(probs: &[f64; 5]) -> (f64, f64) {
    let mean: f64 = probs.iter().zip(PAIR_SCORES).map(|(probs, score)| probs * score).sum();
    let variance: f64 = probs.iter().zip(PAIR_SCORES).map(|(probs, score)| probs * (score - mean).powi(2)).sum();
    (mean, variance.sqrt())
}

fn logistic_elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_match() {
        let pairs = Pentanomial([34, 54, 63, 64, 75]);
        assert_eq!(pairs.elo().unwrap().to_string(), "+55.58 ± 27.65");
        assert_eq!(pairs.normalised_elo().unwrap().to_string(), "+57.94 ± 28.28");
    }

    #[test]
    fn the_other_player_has_the_opposite_result() {
        let (ours, theirs) = (Pentanomial([1, 4, 30, 9, 2]), Pentanomial([2, 9, 30, 4, 1]));
        assert!((ours.elo().unwrap().low + theirs.elo().unwrap().high).abs() < 1e-9);
        assert!((ours.los().unwrap() + theirs.los().unwrap() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn one_standard_error_ahead_is_84_percent() {
        assert!((Pentanomial([0, 0, 1, 0, 0]).los()).is_none());
        // 5,050 of 10,000 coin tosses.
        assert!((Pentanomial([4950, 0, 0, 0, 5050]).los().unwrap() - 0.8413).abs() < 1e-3);
    }

    #[test]
    fn few_games_leave_the_interval_open() {
        assert_eq!(Pentanomial::default().elo(), None);
        assert_eq!(Pentanomial([0, 0, 7, 0, 0]).elo().unwrap().to_string(), "+0.00 ± inf");
        assert_eq!(Pentanomial([0, 0, 0, 0, 3]).elo().unwrap().to_string(), "+inf ± inf");
        assert_eq!(Pentanomial([0, 0, 1, 0, 1]).elo().unwrap().to_string(), "+190.85 ± inf");
    }
}
