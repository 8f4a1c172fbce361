//! Fits the WDL model to games whose moves carry the engine's scores.

use std::collections::BTreeMap;

use damier_board::Side;
use damier_engine::Score;
use damier_pdn::{GameResult, Record};

use super::{Knot, Model};

/// The training data: counts of wins, draws and losses for each number of pieces and score.
#[derive(Default)]
pub struct Samples {
    games: u64,
    results: BTreeMap<(u32, Score), [u64; 3]>,
}

impl Samples {
    /// Adds the quiet moves of a finished game. Each move's `[%eval]` is read as White's score in men.
    pub fn add_game(&mut self, record: &Record) {
        // Larger scores add no information, and a few outliers among them would distort the fit.
        const LARGEST_SCORE: i32 = 600;
        let result = match record.outcome() {
            GameResult::Win(Side::White) => 0,
            GameResult::Draw => 1,
            GameResult::Win(Side::Black) => 2,
            GameResult::BothLose | GameResult::Unknown => return,
        };
        self.games += 1;
        for ply in record.main.plies.iter().filter(|ply| !ply.mv.is_capture()) {
            if let Some(score) = ply.comments().find_map(read_score).filter(|score| score.abs() <= LARGEST_SCORE) {
                self.results.entry((ply.position.occupied().count(), Score::new(score))).or_default()[result] += 1;
            }
        }
    }

    /// The maximum-likelihood model, found by coordinate descent with a shrinking step.
    pub fn fit(&self) -> Model {
        let knots = [4, 12, 24, 40].map(|pieces| Knot { pieces, margin: 100.0, spread: 50.0 });
        let mut model = Model { games: self.games, positions: self.results.values().flatten().sum(), knots };
        let (mut least, mut factor) = (self.cost(&model), 1.5_f64);
        while factor > 1.001 {
            let before = least;
            for nearby in (0..4 * knots.len()).map(|choice| (choice / 4, choice % 4)) {
                let mut trial = model.clone();
                let knot = &mut trial.knots[nearby.0];
                *if nearby.1 < 2 { &mut knot.margin } else { &mut knot.spread } *= [factor, 1.0 / factor][nearby.1 % 2];
                let cost = self.cost(&trial);
                if cost < least {
                    (model, least) = (trial, cost);
                }
            }
            if least >= before {
                factor = factor.sqrt();
            }
        }
        let tenths = |value: f64| (10.0 * value).round() / 10.0;
        model.knots = model.knots.map(|knot| Knot { margin: tenths(knot.margin), spread: tenths(knot.spread), ..knot });
        model
    }

    /// Over the positions whose lead is in `scores`: their count, and the leader's mean expected and actual result.
    pub fn calibration(&self, model: &Model, scores: &std::ops::Range<i32>) -> (u64, f64, f64) {
        let (mut positions, mut expected, mut obtained) = (0, 0.0, 0.0);
        for (&(pieces, score), &[wins, draws, losses]) in &self.results {
            let (lead, won) = if score >= Score::DRAW { (score, wins) } else { (-score, losses) };
            if scores.contains(&lead.hundredths()) {
                positions += wins + draws + losses;
                expected += (wins + draws + losses) as f64 * model.chances(lead, pieces).expected();
                obtained += won as f64 + draws as f64 / 2.0;
            }
        }
        (positions, expected / positions.max(1) as f64, obtained / positions.max(1) as f64)
    }

    /// The negative log-likelihood, plus a smoothness penalty that steadies the points with few samples.
    fn cost(&self, model: &Model) -> f64 {
        const PULL: f64 = 50.0;
        let surprise = |(&(pieces, score), counts): (&(u32, Score), &[u64; 3])| -> f64 {
            let chances = model.chances(score, pieces);
            let chances = [chances.win, chances.draw, chances.loss];
            counts.iter().zip(chances).map(|(&count, chance)| -(count as f64) * (chance + 1e-4).ln()).sum()
        };
        let bend = |pair: &[Knot]| {
            (pair[0].margin / pair[1].margin).ln().powi(2) + (pair[0].spread / pair[1].spread).ln().powi(2)
        };
        self.results.iter().map(surprise).sum::<f64>() + PULL * model.knots.windows(2).map(bend).sum::<f64>()
    }
}

fn read_score(comment: &str) -> Option<i32> {
    let men: f64 = comment.split_once("[%eval ")?.1.split_once(']')?.0.trim().parse().ok()?;
    Some((100.0 * men).round().clamp(-1e6, 1e6) as i32)
}

#[cfg(test)]
mod tests {
    use damier_pdn::Reader;

    use super::*;

    #[test]
    fn the_fit_finds_the_model_that_made_the_results() {
        let knots = [(4, 250.0, 60.0), (12, 120.0, 30.0), (24, 70.0, 35.0), (40, 90.0, 45.0)];
        let knots = knots.map(|(pieces, margin, spread)| Knot { pieces, margin, spread });
        let (truth, mut samples) = (Model { games: 0, positions: 0, knots }, Samples::default());
        for pieces in (4..=40).step_by(4) {
            for score in (-300..=300).step_by(30).map(Score::new) {
                let chances = truth.chances(score, pieces);
                let counts = [chances.win, chances.draw, chances.loss].map(|chance| (1e4 * chance).round() as u64);
                samples.results.insert((pieces, score), counts);
            }
        }
        let fitted = samples.fit();
        for (found, real) in fitted.knots.iter().zip(knots) {
            assert!((found.margin - real.margin).abs() < 2.0 && (found.spread - real.spread).abs() < 2.0, "{found:?}");
        }
        let (_, expected, obtained) = samples.calibration(&fitted, &(50..150));
        assert!((expected - obtained).abs() < 0.005 && obtained > 0.6);
    }

    #[test]
    fn samples_are_the_scored_quiet_moves_of_finished_games() {
        let moves = "32-28 {[%eval +0.25] [%depth 9]} 19-23 {book} 28x19 {[%eval 1]} 14x23 37-32 {[%eval -1.50]}";
        let mut samples = Samples::default();
        for entry in Reader::new(format!("{moves} 0-2 {moves} *").as_bytes()) {
            samples.add_game(&entry.unwrap().record.unwrap());
        }
        let expected = [((38, Score::new(-150)), [0, 0, 1]), ((40, Score::new(25)), [0, 0, 1])];
        assert_eq!((samples.games, samples.results), (1, expected.into()));
    }
}
