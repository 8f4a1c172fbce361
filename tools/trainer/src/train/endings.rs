//! Corrects a deep network's scores of endings with many kings, from slow games that are played out.
//!
//! Fast training games seldom win such an ending before they are called drawn. After a long run, a network therefore
//! scores five kings against two as nearly level.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_engine::Engine;
use damier_engine::network::deep::Deep;
use damier_engine::network::{Body, Network, SCORE_PER_LOGIT, Weights};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::deep::DeepModel;
use super::model::Model;
use super::optimiser::AdamW;
use super::{parallel_pass, rate_schedule};
use crate::TrainerError;
use crate::data::{Labelling, Sample, expected_share};
use crate::duel::EngineSetup;
use crate::selfplay::{endings, seeded_rng};

pub const GAMES: u64 = 30_000;
pub const NODES: u64 = 10_000;
/// The corrected network plays the next round, since it wins more of the endings that it knows to be good.
const ROUNDS: u64 = 3;
/// The scores are what is wrong, so a label is mostly the game's result.
const LABELLING: Labelling = Labelling { lookahead: 0.98, result_weight: 0.0 };
const EPOCHS: u64 = 2;
const POSITIONS_PER_STEP: usize = 4096;
const LEARNING_RATE: f32 = 0.0003;

pub struct EndingsFit {
    pub setup: EngineSetup,
    pub games: u64,
    pub nodes: u64,
    pub seed: u64,
}

impl EndingsFit {
    /// Plays and trains on the current rayon pool. A flat network stays as it is.
    pub fn run(&self, stop: &AtomicBool, played: &(dyn Fn() + Sync)) -> Result<Arc<Network>, TrainerError> {
        let (weights, mut setup) = (self.setup.network.weights(), self.setup.clone());
        let Body::Deep(body) = &weights.body else { return Ok(setup.network) };
        let variant = setup.variant();
        // The network's own scores of common positions keep the few games from spoiling what it has learned there.
        let mut samples = self.collect(&setup, self.games..2 * self.games, stop, |engine, random| {
            let positions = endings::common_positions(engine, variant, random);
            let mut label = |position| expected_share(engine.evaluate(position), SCORE_PER_LOGIT as u16);
            positions.iter().map(|position| Sample::new(position, label(position))).collect()
        })?;
        for round in 0..ROUNDS {
            let games = self.games * round / ROUNDS..self.games * (round + 1) / ROUNDS;
            samples.extend(self.collect(&setup, games, stop, |engine, random| {
                let mut samples = Vec::new();
                if let Some(game) = endings::play(engine, variant, self.nodes, random) {
                    game.label(LABELLING, SCORE_PER_LOGIT as u16, &mut samples);
                }
                samples.retain(|sample| sample.kings.count() >= endings::MIN_KINGS);
                played();
                samples
            })?);
            setup.network = Arc::new(Network::new(self.fit(weights, body, &mut samples))?);
        }
        Ok(setup.network)
    }

    /// The samples of the games with these numbers, in their order.
    fn collect(
        &self,
        setup: &EngineSetup,
        games: Range<u64>,
        stop: &AtomicBool,
        samples_of: impl Fn(&mut Engine, &mut ChaCha8Rng) -> Vec<Sample> + Sync,
    ) -> Result<Vec<Sample>, TrainerError> {
        const GAMES_PER_ENGINE: usize = 50;
        let games: Vec<_> = games.collect();
        let batches = games.par_chunks(GAMES_PER_ENGINE).map(|games| {
            let mut engine = setup.engine(self.nodes)?;
            engine.disable_calibration();
            let mut samples = Vec::new();
            for &game in games {
                if stop.load(Relaxed) {
                    return Err(TrainerError::Interrupted);
                }
                engine.new_game();
                samples.extend(samples_of(&mut engine, &mut seeded_rng(self.seed, game)));
            }
            Ok(samples)
        });
        Ok(batches.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Trains only the weights for kings on both sides, since changing those for kings on one side weakens play in whole
    /// games. The uncertainty heads are dropped, as they no longer fit.
    fn fit(&self, weights: &Weights, body: &Deep, samples: &mut [Sample]) -> Weights {
        let random = &mut seeded_rng(self.seed, u64::MAX);
        let mut model = DeepModel::starting_from(body, &weights.head, body.width, random);
        let (start, is_trained, mut optimiser) =
            (model.values().to_vec(), model.weights_for_kings_on_both_sides(), AdamW::new(&model));
        let mut workers: Vec<_> = (0..rayon::current_num_threads()).map(|_| model.worker()).collect();
        let (mut done, steps) = (0, EPOCHS * samples.len().div_ceil(POSITIONS_PER_STEP) as u64);
        for _ in 0..EPOCHS {
            samples.shuffle(random);
            for batch in samples.chunks(POSITIONS_PER_STEP) {
                parallel_pass(&model, &mut workers, &batch.chunks(1).collect::<Vec<_>>(), true);
                done += 1;
                optimiser.step(&mut model, &mut workers, LEARNING_RATE * rate_schedule(done, steps), done);
                for ((value, start), is_trained) in model.values_mut().iter_mut().zip(&start).zip(&is_trained) {
                    *value = if *is_trained { *value } else { *start };
                }
            }
        }
        let body = Body::Deep(Deep { values: model.quantised_values(), ..body.clone() });
        Weights { body, head: model.quantised_head(), uncertainty: None, ..*weights }
    }
}
