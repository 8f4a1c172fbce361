//! Fitting a network to labelled positions.

mod calibration;
mod checkpoint;
pub mod contempt;
mod dataset;
mod gradient;
mod model;
mod optimiser;
mod patterns;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_engine::network::{Network, Patterns, Weights};
use damier_system::file::{with_suffix, write_whole};
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

pub use self::calibration::SlowGames;
use self::checkpoint::Checkpoint;
pub use self::dataset::Dataset;
use self::dataset::Entropy;
use self::gradient::{RUN, Worker};
use self::model::Model;
use self::optimiser::AdamW;
use self::patterns::PatternModel;
use crate::TrainerError;
use crate::data::Sample;
use crate::error::InFile;
use crate::selfplay::random_for;

/// The runs of [`RUN`] positions that make one step.
const RUNS_PER_STEP: usize = 1024;

#[derive(Clone, Serialize)]
pub struct Recipe {
    pub width: usize,
    /// Gives an unstaged starting network a hidden layer for each stage. A staged one stays so in any case.
    // Left out when false, so that a checkpoint of a release without stages keeps its fingerprint.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub staged: bool,
    /// Gives a starting network without patterns some. Those that it has are trained in any case.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub patterns: bool,
    pub epochs: u32,
    /// At the start; it falls linearly to nothing.
    pub learning_rate: f32,
    pub seed: u64,
    /// The network to go on from, which may be narrower.
    #[serde(skip)]
    pub from: Arc<Network>,
    /// What the calibration is fitted to.
    #[serde(skip)]
    pub slow_games: SlowGames,
}

impl Recipe {
    pub fn check(&self) -> Result<(), TrainerError> {
        Weights::check_width(self.width)?;
        let from = self.from.weights().width;
        if from > self.width { Err(TrainerError::Narrowing { from, to: self.width }) } else { Ok(()) }
    }
}

/// The mean Kullback-Leibler divergence from the labels after an epoch: cross-entropy less the labels' own entropy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loss {
    pub training: f32,
    pub validation: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Step { done: u64, steps: u64 },
    Epoch { number: u32, loss: Loss },
}

/// Trains on the current rayon pool and writes the network to `out`, with a plot of the loss beside it.
///
/// Each epoch leaves a checkpoint beside `out`, from which the same recipe on the same data resumes.
pub fn run(
    recipe: &Recipe,
    data: &Dataset,
    out: &Path,
    stop: &AtomicBool,
    report: &dyn Fn(Progress),
) -> Result<(), TrainerError> {
    recipe.check()?;
    let (checkpoint_path, fingerprints) = (with_suffix(out, ".checkpoint"), checkpoint::fingerprints(recipe, data));
    let mut random = random_for(recipe.seed, 0);
    let mut model = Model::starting_from(recipe.from.weights(), recipe.width, recipe.staged, &mut random);
    if recipe.patterns && model.patterns.0.is_empty() {
        model.patterns = PatternModel::new(Some(&Patterns::zeros()));
    }
    let mut state = Checkpoint { fingerprints, optimiser: AdamW::new(&model), model, losses: Vec::new() };
    state.resume_from(&checkpoint_path)?;
    let mut workers: Vec<_> = (0..rayon::current_num_threads()).map(|_| Worker::new(&state.model)).collect();
    let steps_per_epoch = data.training.count.div_ceil(RUN * RUNS_PER_STEP);
    let steps = steps_per_epoch as u64 * u64::from(recipe.epochs);
    let (mut samples, mut held_out_entropy) = (Vec::new(), Entropy::default());
    held_out_entropy.extend(&data.validation);
    for epoch in state.losses.len() as u32..recipe.epochs {
        let mut random = random_for(recipe.seed, 1 + u64::from(epoch));
        let (mut done, mut total_loss, mut learned) = (steps_per_epoch as u64 * u64::from(epoch), 0.0, 0);
        let windows = data.windows(&mut random);
        for (number, window) in windows.iter().enumerate() {
            data.read(window, &mut samples)?;
            let runs = shuffled_runs(&samples, &mut random);
            let own_steps = (steps_per_epoch + number) / windows.len();
            for runs in runs.chunks(runs.len().div_ceil(own_steps).max(1)) {
                if stop.load(Relaxed) {
                    return Err(TrainerError::Interrupted);
                }
                total_loss += share_among(&mut workers, runs, |worker, runs| worker.learn(&state.model, runs));
                (done, learned) = (done + 1, learned + RUN * runs.len());
                let pace = schedule(done, steps);
                state.optimiser.step(&mut state.model, 0, &mut workers, recipe.learning_rate * pace, done);
                for worker in &mut workers {
                    state.model.patterns.learn(&worker.errors, patterns::LEARNING_RATE * pace / recipe.epochs as f32);
                    worker.errors.clear();
                }
                report(Progress::Step { done, steps });
            }
        }
        let held_out: Vec<_> = data.validation.chunks(RUN).collect();
        let validation = share_among(&mut workers, &held_out, |worker, runs| worker.measure(&state.model, runs));
        let loss = Loss {
            training: (total_loss / learned as f64 - data.training.mean()) as f32,
            validation: (validation / data.validation.len() as f64 - held_out_entropy.mean()) as f32,
        };
        state.losses.push(loss);
        state.save(&checkpoint_path)?;
        plot(&with_suffix(out, ".loss.svg"), &state.losses)?;
        report(Progress::Epoch { number: epoch + 1, loss });
    }
    let weights = state.model.quantised(recipe.from.weights());
    let calibration = recipe.slow_games.calibrate(Network::new(weights.clone())?);
    Network::new(Weights { calibration, ..weights })?.save(out)?;
    Checkpoint::discard(&checkpoint_path)
}

fn plot(path: &Path, losses: &[Loss]) -> Result<(), TrainerError> {
    let curve = |of: fn(&Loss) -> f32| (1..).map(f64::from).zip(losses.iter().map(of).map(f64::from)).collect();
    let curves = [("training", curve(|loss| loss.training)), ("validation", curve(|loss| loss.validation))];
    write_whole(path, damier_plot::curves("Loss by epoch", "epoch", &curves).as_bytes()).in_file(path)
}

/// A short rise, while the optimiser learns the gradients' sizes, then a straight fall.
fn schedule(step: u64, steps: u64) -> f32 {
    let warm_up = (steps / 20).clamp(1, 200);
    (step as f32 / warm_up as f32).min(1.0) * (steps + 1 - step) as f32 / steps as f32
}

/// The cuts between runs move with each epoch.
fn shuffled_runs<'a>(samples: &'a [Sample], random: &mut impl Rng) -> Vec<&'a [Sample]> {
    let (skipped, count) = (random.random_range(0..RUN as u32) as usize, (samples.len() / RUN).saturating_sub(1));
    let mut runs: Vec<_> = samples[skipped.min(samples.len())..].chunks(RUN).take(count).collect();
    runs.shuffle(random);
    runs
}

fn share_among(
    workers: &mut [Worker],
    runs: &[&[Sample]],
    work: impl Fn(&mut Worker, &[&[Sample]]) -> f64 + Sync,
) -> f64 {
    let shares = runs.par_chunks(runs.len().div_ceil(workers.len()));
    workers.par_iter_mut().zip(shares).map(|(worker, share)| work(worker, share)).sum()
}
