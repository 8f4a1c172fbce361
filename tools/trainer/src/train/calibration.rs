//! Fits a network's calibration to games that are slower than those it was trained on.

use std::path::Path;

use damier_board::{Position, Variant};
use damier_engine::Score;
use damier_engine::network::{Calibration, Evaluator, Network, SCORE_PER_LOGIT};
use damier_system::cpu::Portable;

use crate::TrainerError;
use crate::data::{Labelling, Reader, Sample};

/// A TD lambda near 1 brings the labels close to the games' results, since the scores of nearby positions would only
/// repeat the opinion of the network that played.
const LABELLING: Labelling = Labelling { lookahead: 0.97, result_weight: 0.0 };
/// The fit has only three parameters, so it needs no more samples than this.
const MAX_SAMPLES: usize = 200_000;

/// The labelled positions that a calibration is fitted to: the first [`MAX_SAMPLES`] or so of some self-play files.
#[derive(Clone, Default)]
pub struct CalibrationSamples(Vec<Sample>);

/// A calibration under trial, with a scale for all scores in percent. The scale does not affect play. It is fitted so
/// that it does not distort the other two, and then discarded.
#[derive(Clone, Copy, PartialEq)]
struct Candidate {
    calibration: Calibration,
    percent: i32,
}

impl CalibrationSamples {
    pub fn load(paths: &[impl AsRef<Path>], variant: Variant) -> Result<Self, TrainerError> {
        let mut samples = Vec::new();
        for path in paths {
            let mut reader = Reader::open(path.as_ref())?;
            reader.require_variant(variant);
            while samples.len() < MAX_SAMPLES
                && let Some(batch) = reader.next().transpose()?
            {
                batch.games.iter().for_each(|game| game.label(LABELLING, batch.score_per_logit, &mut samples));
            }
        }
        Ok(Self(samples))
    }

    /// The calibration that best predicts these games, found by hill climbing. Without games, it is the network's own.
    pub fn calibrate(&self, network: &Network) -> Calibration {
        let mut best = Candidate { calibration: network.weights().calibration, percent: 100 };
        let mut evaluator = Evaluator::new(network);
        let scored =
            |sample: &Sample| (sample.position(), evaluator.evaluate(Portable, &sample.position()), sample.target);
        let scored: Vec<_> = self.0.iter().map(scored).collect();
        let mut min_loss = best.loss(&scored);
        while let Some((candidate, loss)) =
            best.neighbours().map(|candidate| (candidate, candidate.loss(&scored))).find(|&(_, loss)| loss < min_loss)
        {
            (best, min_loss) = (candidate, loss);
        }
        best.calibration
    }
}

impl Candidate {
    fn neighbours(self) -> impl Iterator<Item = Self> {
        let Calibration { per_man, per_piece } = self.calibration;
        let steps =
            [(0, 0, 2), (0, 2, 0), (1, 0, 0), (1, 0, -1)].into_iter().flat_map(|(a, b, c)| [(a, b, c), (-a, -b, -c)]);
        // The three parameters are correlated, so near the optimum only a step in all of them at once may improve the
        // fit.
        let joint = (-1..=1).flat_map(|a| (-2..=2).flat_map(move |b| (-3..=3).map(move |c| (a, b, c))));
        let moved = move |(man, piece, percent)| Self {
            calibration: Calibration { per_man: per_man + man, per_piece: per_piece + piece },
            percent: self.percent + percent,
        };
        steps
            .chain(joint)
            .map(moved)
            .filter(|candidate| candidate.calibration.is_valid() && (25..=400).contains(&candidate.percent))
    }

    /// The summed cross-entropy.
    fn loss(self, scored: &[(Position, Score, f32)]) -> f64 {
        let per_hundredth = self.percent as f32 / (100 * SCORE_PER_LOGIT) as f32;
        let loss = |(position, score, target): &(Position, Score, f32)| {
            let logit = self.calibration.apply(position, *score).hundredths() as f32 * per_hundredth;
            f64::from((-logit.abs()).exp().ln_1p() + logit.max(0.0) - target * logit)
        };
        scored.iter().map(loss).sum()
    }
}

#[cfg(test)]
mod tests {
    use damier_board::Side;

    use super::*;
    use crate::data::expected_share;

    #[test]
    fn the_calibration_behind_the_labels_is_found_again() {
        let network = Network::from_bytes(include_bytes!("../../../../tests/data/format-1.net")).unwrap();
        let wanted = Calibration { per_man: 20, per_piece: 9 };
        let mut evaluator = Evaluator::new(&network);
        let children =
            |position: Position| position.legal_moves().to_vec().into_iter().map(move |mv| position.play_unchecked(mv));
        let positions = damier_engine::bench::positions().flat_map(children).flat_map(children).flat_map(children);
        let sample = |position: Position| Sample {
            white: position.pieces(Side::White),
            black: position.pieces(Side::Black),
            kings: position.kings(),
            turn: position.turn(),
            target: expected_share(wanted.apply(&position, evaluator.evaluate(Portable, &position)), 50),
        };
        let games = CalibrationSamples(positions.step_by(3).map(sample).collect());
        let found = games.calibrate(&network);
        assert!((found.per_man - 20).abs() <= 2 && (found.per_piece - 9).abs() <= 2, "{found:?}");
    }
}
