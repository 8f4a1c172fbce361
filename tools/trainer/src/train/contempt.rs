//! Teaching a network what a position is worth against a weaker opponent. Only two more heads are learned, on the
//! body as it is, so the network's own judgement stays the same.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_engine::network::{Body, Head, Network, Weights};
use rand::Rng;
use rayon::prelude::*;

use super::deep::DeepModel;
use super::flat::FlatModel;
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
const POSITIONS_PER_STEP: usize = 2048;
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
        let known = self.player.network.weights();
        let heads = match &known.body {
            Body::Flat(flat) => {
                self.teach(&FlatModel::copy_of(flat, &known.head, flat.width, flat.staged), stop, report)
            }
            Body::Deep(deep) => {
                let unused = &mut random_for(self.seed, 0);
                self.teach(&DeepModel::starting_from(deep, &known.head, deep.width, unused), stop, report)
            }
        }?;
        Ok(Network::new(Weights { contempt: Some(heads), ..known.clone() })?)
    }

    fn teach(
        &self,
        model: &(impl Model + Clone),
        stop: &AtomicBool,
        report: &dyn Fn(u64),
    ) -> Result<[Head; 2], TrainerError> {
        let mut random = random_for(self.seed, u64::MAX);
        let opponents = uneven::opponents(&self.player.network, &self.earlier, &mut random)?;
        let mut pupils = [Pupil::new(model.clone()), Pupil::new(model.clone())];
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
        Ok(pupils.map(|pupil| pupil.model.quantised_head()))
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
struct Pupil<M: Model> {
    model: M,
    optimiser: AdamW,
    worker: [M::Worker; 1],
    steps: u64,
}

impl<M: Model> Pupil<M> {
    fn new(model: M) -> Self {
        Self { optimiser: AdamW::new(&model), worker: [model.worker()], model, steps: 0 }
    }

    fn learn(&mut self, samples: &[Sample], rate: f32, random: &mut impl Rng) {
        let body = self.model.head_start();
        for runs in shuffled_runs(samples, M::RUN, random).chunks(POSITIONS_PER_STEP / M::RUN) {
            self.model.pass(&mut self.worker[0], runs, true);
            self.steps += 1;
            self.optimiser.step(&mut self.model, body, &mut self.worker, rate, self.steps);
        }
    }
}
