//! The WDL model, which converts a score to the probabilities of a win, a draw and a loss.

mod fit;

use std::sync::LazyLock;

use damier_engine::Score;
use serde::{Deserialize, Serialize};

pub use fit::WdlSamples;

/// The probabilities of a win, a draw and a loss, which add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Chances {
    pub win: f64,
    pub draw: f64,
    pub loss: f64,
}

impl Chances {
    pub const DRAW: Self = Self { win: 0.0, draw: 1.0, loss: 0.0 };

    /// The expected result: 1 for a win, 0.5 for a draw and 0 for a loss.
    pub fn expected(self) -> f64 {
        self.win + self.draw / 2.0
    }

    /// The chances with the same expected result but no draws, for a variant that has none.
    pub fn without_draws(self) -> Self {
        Self { win: self.expected(), draw: 0.0, loss: 1.0 - self.expected() }
    }

    /// Win, draw and loss in whole percents that add up to 100.
    pub fn percents(self) -> [u32; 3] {
        let win = (100.0 * self.win).round() as u32;
        let loss = ((100.0 * self.loss).round() as u32).min(100 - win);
        [win, 100 - win - loss, loss]
    }
}

/// The probability of a win is a logistic function of the score, whose parameters depend on the number of pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WdlModel {
    /// The numbers of games and positions that the model was fitted to.
    pub games: u64,
    pub positions: u64,
    /// The parameters at four piece counts, in ascending order. Other counts are interpolated linearly.
    #[serde(rename = "knots")]
    pub points: [ControlPoint; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ControlPoint {
    pub pieces: u32,
    /// The score, in hundredths of a man, at which the probability of a win is one half.
    pub margin: f64,
    /// The increase in score that multiplies the odds of a win by e.
    pub spread: f64,
}

impl WdlModel {
    /// The model fitted to the engine's games against itself.
    ///
    /// # Panics
    /// If the binary was built with a damaged fit, which a test rules out.
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<WdlModel> =
            LazyLock::new(|| serde_json::from_str(include_str!("fitted.json")).expect("the built-in fit is sound"));
        &MODEL
    }

    /// The chances of the side that has `score`, with `pieces` pieces on the board.
    pub fn chances(&self, score: Score, pieces: u32) -> Chances {
        if score.is_decisive() {
            return Chances { win: f64::from(score.is_win()), draw: 0.0, loss: f64::from(score.is_loss()) };
        }
        let ControlPoint { margin, spread, .. } = self.interpolate(pieces);
        let wins_with = |score: Score| 1.0 / (1.0 + ((margin - f64::from(score.hundredths())) / spread).exp());
        let (win, loss) = (wins_with(score), wins_with(-score));
        Chances { win, draw: (1.0 - win - loss).max(0.0), loss }
    }

    fn interpolate(&self, pieces: u32) -> ControlPoint {
        let upper = self.points.partition_point(|point| point.pieces < pieces).clamp(1, self.points.len() - 1);
        let (low, high) = (self.points[upper - 1], self.points[upper]);
        let share = f64::from(pieces.clamp(low.pieces, high.pieces) - low.pieces) / f64::from(high.pieces - low.pieces);
        let between = |low: f64, high: f64| low + share * (high - low);
        ControlPoint { pieces, margin: between(low.margin, high.margin), spread: between(low.spread, high.spread) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_chances_add_up_and_rise_with_the_score() {
        for pieces in 0..=50 {
            let mut last = 0.0;
            for score in (-10_000..=10_000).step_by(20).map(Score::new) {
                let chances = WdlModel::built_in().chances(score, pieces);
                assert!((chances.win + chances.draw + chances.loss - 1.0).abs() < 1e-9);
                assert_eq!(chances.percents().iter().sum::<u32>(), 100);
                assert!(chances.expected() >= last - 1e-12, "{score} with {pieces} pieces");
                last = chances.expected();
            }
            assert!((WdlModel::built_in().chances(Score::DRAW, pieces).expected() - 0.5).abs() < 1e-9);
        }
    }
}
