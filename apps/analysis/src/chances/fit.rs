//! Fits the WDL model to games whose moves carry the engine's scores.

use std::collections::BTreeMap;

use damier_board::Side;
use damier_engine::Score;
use damier_pdn::{GameResult, Record};

use super::{ControlPoint, WdlModel};

/// The training data: counts of wins, draws and losses for each number of pieces and score.
#[derive(Default)]
pub struct WdlSamples {
    games: u64,
    results: BTreeMap<(u32, Score), [u64; 3]>,
}

impl WdlSamples {
    /// Adds the quiet moves of a finished game. Each move's `[%eval]` is read as White's score in men.
    pub fn add_game(&mut self, record: &Record) {
        // Larger scores add no information, and a few outliers among them would distort the fit.
        const MAX_SCORE: i32 = 600;
        let result = match record.outcome() {
            GameResult::Win(Side::White) => 0,
            GameResult::Draw => 1,
            GameResult::Win(Side::Black) => 2,
            GameResult::BothLose | GameResult::Unknown => return,
        };
        self.games += 1;
        for ply in record.main.plies.iter().filter(|ply| !ply.mv.is_capture()) {
            if let Some(score) = ply.comments().find_map(read_score).filter(|score| score.abs() <= MAX_SCORE) {
                self.results.entry((ply.position.occupied().count(), Score::new(score))).or_default()[result] += 1;
            }
        }
    }

    /// The maximum-likelihood model, found by coordinate descent with a shrinking step.
    pub fn fit(&self) -> WdlModel {
        let points = [4, 12, 24, 40].map(|pieces| ControlPoint { pieces, margin: 100.0, spread: 50.0 });
        let mut model = WdlModel { games: self.games, positions: self.results.values().flatten().sum(), points };
        let (mut best_cost, mut factor) = (self.cost(&model), 1.5_f64);
        while factor > 1.001 {
            let before = best_cost;
            for (index, step) in (0..4 * points.len()).map(|choice| (choice / 4, choice % 4)) {
                let mut trial = model.clone();
                let point = &mut trial.points[index];
                *if step < 2 { &mut point.margin } else { &mut point.spread } *= [factor, 1.0 / factor][step % 2];
                let cost = self.cost(&trial);
                if cost < best_cost {
                    (model, best_cost) = (trial, cost);
                }
            }
            if best_cost >= before {
                factor = factor.sqrt();
            }
        }
        let tenths = |value: f64| (10.0 * value).round() / 10.0;
        for point in &mut model.points {
            (point.margin, point.spread) = (tenths(point.margin), tenths(point.spread));
        }
        model
    }

    /// Over the positions whose lead is in `scores`: their count, and the leader's mean expected and actual result.
    pub fn calibration(&self, model: &WdlModel, scores: &std::ops::Range<i32>) -> (u64, f64, f64) {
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
    fn cost(&self, model: &WdlModel) -> f64 {
        const SMOOTHING: f64 = 50.0;
        let log_loss = |(&(pieces, score), counts): (&(u32, Score), &[u64; 3])| -> f64 {
            let chances = model.chances(score, pieces);
            let chances = [chances.win, chances.draw, chances.loss];
            counts.iter().zip(chances).map(|(&count, chance)| -(count as f64) * (chance + 1e-4).ln()).sum()
        };
        let roughness = |pair: &[ControlPoint]| {
            (pair[0].margin / pair[1].margin).ln().powi(2) + (pair[0].spread / pair[1].spread).ln().powi(2)
        };
        self.results.iter().map(log_loss).sum::<f64>() + SMOOTHING * model.points.windows(2).map(roughness).sum::<f64>()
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
        let points = [(4, 250.0, 60.0), (12, 120.0, 30.0), (24, 70.0, 35.0), (40, 90.0, 45.0)];
        let points = points.map(|(pieces, margin, spread)| ControlPoint { pieces, margin, spread });
        let (truth, mut samples) = (WdlModel { games: 0, positions: 0, points }, WdlSamples::default());
        for pieces in (4..=40).step_by(4) {
            for score in (-300..=300).step_by(30).map(Score::new) {
                let chances = truth.chances(score, pieces);
                let counts = [chances.win, chances.draw, chances.loss].map(|chance| (1e4 * chance).round() as u64);
                samples.results.insert((pieces, score), counts);
            }
        }
        let fitted = samples.fit();
        for (found, real) in fitted.points.iter().zip(points) {
            assert!((found.margin - real.margin).abs() < 2.0 && (found.spread - real.spread).abs() < 2.0, "{found:?}");
        }
        let (_, expected, obtained) = samples.calibration(&fitted, &(50..150));
        assert!((expected - obtained).abs() < 0.005 && obtained > 0.6);
    }

    #[test]
    fn samples_are_the_scored_quiet_moves_of_finished_games() {
        let moves = "32-28 {[%eval +0.25] [%depth 9]} 19-23 {book} 28x19 {[%eval 1]} 14x23 37-32 {[%eval -1.50]}";
        let mut samples = WdlSamples::default();
        for entry in Reader::new(format!("{moves} 0-2 {moves} *").as_bytes()) {
            samples.add_game(&entry.unwrap().record.unwrap());
        }
        let expected = [((38, Score::new(-150)), [0, 0, 1]), ((40, Score::new(25)), [0, 0, 1])];
        assert_eq!((samples.games, samples.results), (1, expected.into()));
    }
}
