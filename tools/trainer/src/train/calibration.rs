//! Fitting a network's calibration to games that are slower than those it learned from.

use std::path::Path;

use damier_board::{Position, Variant};
use damier_engine::Score;
use damier_engine::network::{Calibration, Evaluator, Network, SCORE_PER_LOGIT};
use damier_system::cpu::Portable;

use crate::TrainerError;
use crate::data::{Labelling, Reader, Sample};

/// Nearly the games' results, as their early scores would only repeat the network that played.
const LABELLING: Labelling = Labelling { lookahead: 0.97, result_weight: 0.0 };
/// Enough for three numbers.
const MAX_SAMPLES: usize = 200_000;

/// The first positions of some data files.
#[derive(Clone, Default)]
pub struct SlowGames(Vec<Sample>);

/// The search does not mind the scale of its scores, so that is left free and then thrown away.
#[derive(Clone, Copy, PartialEq)]
struct Fit {
    calibration: Calibration,
    percent: i32,
}

impl SlowGames {
    pub fn load(paths: &[impl AsRef<Path>], variant: Variant) -> Result<Self, TrainerError> {
        let mut samples = Vec::new();
        for path in paths {
            let mut reader = Reader::open(path.as_ref())?;
            reader.expect(variant);
            while samples.len() < MAX_SAMPLES
                && let Some(batch) = reader.next().transpose()?
            {
                batch.games.iter().for_each(|game| game.label(LABELLING, batch.score_per_logit, &mut samples));
            }
        }
        Ok(Self(samples))
    }

    /// The calibration that best foretells these games. With none, it is the network's own.
    pub fn calibrate(&self, network: &Network) -> Calibration {
        let mut best = Fit { calibration: network.weights().calibration, percent: 100 };
        let mut evaluator = Evaluator::new(network);
        let scored =
            |sample: &Sample| (sample.position(), evaluator.evaluate(Portable, &sample.position()), sample.target);
        let scored: Vec<_> = self.0.iter().map(scored).collect();
        let mut least = best.loss(&scored);
        while let Some((fit, loss)) =
            best.neighbours().map(|fit| (fit, fit.loss(&scored))).find(|&(_, loss)| loss < least)
        {
            (best, least) = (fit, loss);
        }
        best.calibration
    }
}

impl Fit {
    fn neighbours(self) -> impl Iterator<Item = Self> {
        let Calibration { per_man, per_piece } = self.calibration;
        let steps =
            [(0, 0, 2), (0, 2, 0), (1, 0, 0), (1, 0, -1)].into_iter().flat_map(|(a, b, c)| [(a, b, c), (-a, -b, -c)]);
        // The three stand in for each other, so the last of the way may need all to move at once.
        let joint = (-1..=1).flat_map(|a| (-2..=2).flat_map(move |b| (-3..=3).map(move |c| (a, b, c))));
        let moved = move |(man, piece, percent)| Self {
            calibration: Calibration { per_man: per_man + man, per_piece: per_piece + piece },
            percent: self.percent + percent,
        };
        steps.chain(joint).map(moved).filter(|fit| fit.calibration.is_valid() && (25..=400).contains(&fit.percent))
    }

    /// The summed cross-entropy.
    fn loss(self, scored: &[(Position, Score, f32)]) -> f64 {
        let per_hundredth = self.percent as f32 / (100 * SCORE_PER_LOGIT) as f32;
        let loss = |(position, learned, target): &(Position, Score, f32)| {
            let logit = self.calibration.apply(position, *learned).hundredths() as f32 * per_hundredth;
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
        let games = SlowGames(positions.step_by(3).map(sample).collect());
        let found = games.calibrate(&network);
        assert!((found.per_man - 20).abs() <= 2 && (found.per_piece - 9).abs() <= 2, "{found:?}");
    }
}
