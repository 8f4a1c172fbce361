//! Teaching a network what a position is worth against a weaker opponent. Only two more heads are learned, on the
//! hidden layer as it is, so the network's own judgement stays the same.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_engine::network::{Head, Network, Weights};
use rand::Rng;
use rayon::prelude::*;

use super::gradient::Worker;
use super::model::Model;
use super::optimiser::AdamW;
use super::{schedule, shuffled_runs};
use crate::TrainerError;
use crate::data::Sample;
use crate::duel::Player;
use crate::selfplay::random_for;
use crate::selfplay::uneven::{self, Sparring};

/// The games that are played, shuffled together, learned once and forgotten.
const GAMES_PER_ROUND: u64 = 1000;
const RUNS_PER_STEP: usize = 256;
const LEARNING_RATE: f32 = 0.002;

pub struct Plan {
    pub player: Player,
    /// Earlier networks, to join the opponents.
    pub earlier: Vec<Arc<Network>>,
    pub games: u64,
    /// Those of the stronger side.
    pub nodes: u64,
    pub seed: u64,
}

impl Plan {
    /// The player's network with contempt, taught on the current rayon pool. `report` hears of the games played.
    pub fn run(&self, stop: &AtomicBool, report: &dyn Fn(u64)) -> Result<Network, TrainerError> {
        let (known, mut random) = (self.player.network.weights(), random_for(self.seed, u64::MAX));
        let opponents = uneven::opponents(&self.player.network, &self.earlier, &mut random)?;
        let mut pupils = [Pupil::new(known), Pupil::new(known)];
        let rounds = self.games.div_ceil(GAMES_PER_ROUND);
        for round in 0..rounds {
            if stop.load(Relaxed) {
                return Err(TrainerError::Interrupted);
            }
            let numbers = round * GAMES_PER_ROUND..((round + 1) * GAMES_PER_ROUND).min(self.games);
            let games = self.play(numbers.clone(), &opponents)?;
            for (side, pupil) in pupils.iter_mut().enumerate() {
                let samples: Vec<_> = games.iter().flat_map(|game| &game[side]).copied().collect();
                pupil.learn(&samples, LEARNING_RATE * schedule(round + 1, rounds), &mut random);
            }
            report(numbers.end);
        }
        Ok(Network::new(Weights { contempt: Some(pupils.map(|pupil| pupil.head(known))), ..known.clone() })?)
    }

    fn play(&self, numbers: Range<u64>, opponents: &[Arc<Network>]) -> Result<Vec<[Vec<Sample>; 2]>, TrainerError> {
        const GAMES_PER_JOB: usize = 25;
        let play_job = |numbers: &[u64]| {
            let mut sparring = Sparring::new(&self.player, opponents, self.nodes)?;
            Ok(numbers.iter().map(|&number| sparring.play(&mut random_for(self.seed, number))).collect())
        };
        let jobs: Result<Vec<Vec<_>>, TrainerError> =
            numbers.collect::<Vec<_>>().par_chunks(GAMES_PER_JOB).map(play_job).collect();
        Ok(jobs?.concat())
    }
}

/// One head in training.
struct Pupil {
    model: Model,
    optimiser: AdamW,
    worker: [Worker; 1],
    steps: u64,
}

impl Pupil {
    fn new(known: &Weights) -> Self {
        let model = Model::copy_of(known, known.width, known.staged);
        Self { optimiser: AdamW::new(&model), worker: [Worker::new(&model)], model, steps: 0 }
    }

    fn learn(&mut self, samples: &[Sample], rate: f32, random: &mut impl Rng) {
        let hidden_layer = self.model.parts()[0].len();
        for runs in shuffled_runs(samples, random).chunks(RUNS_PER_STEP) {
            self.worker[0].learn(&self.model, runs);
            self.worker[0].errors.clear();
            self.steps += 1;
            self.optimiser.step(&mut self.model, hidden_layer, &mut self.worker, rate, self.steps);
        }
    }

    fn head(&self, known: &Weights) -> Head {
        self.model.quantised(known).head
    }
}
