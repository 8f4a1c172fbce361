//! Trains a network on labelled positions.

mod calibration;
mod checkpoint;
mod dataset;
mod deep;
pub mod endings;
mod flat;
mod model;
mod optimiser;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_engine::network::{Body, Head, Network, Weights, deep::MAX_WIDTH};
use damier_system::file::{with_suffix, write_whole};
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

pub use self::calibration::CalibrationSamples;
use self::checkpoint::{Checkpoint, Shape};
pub use self::dataset::Dataset;
use self::dataset::Entropy;
use self::deep::DeepModel;
use self::flat::FlatModel;
use self::model::Model;
use crate::data::Sample;
use crate::error::InFile;
use crate::selfplay::seeded_rng;
use crate::{TrainerError, uncertainty};

/// Keeps the fit of the uncertainty heads shorter than the training itself.
const POSITIONS_PER_UNCERTAINTY_GAME: u64 = 100_000;

/// The settings of a training run. Their JSON goes into a checkpoint's fingerprint, so the fields must keep their names
/// and order.
#[derive(Clone, Serialize)]
pub struct TrainConfig {
    pub width: usize,
    /// Gives a flat starting network a feature transformer for each layer stack. One that already has them keeps them
    /// in any case.
    // Left out when false, so that checkpoints from before this field existed keep their fingerprints.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub staged: bool,
    /// Replaces a flat starting network by a deep one with random weights. A deep starting network stays deep in any
    /// case.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deep: bool,
    pub epochs: u32,
    /// The peak learning rate. It decays linearly to zero.
    pub learning_rate: f32,
    pub seed: u64,
    /// The starting network, which may be narrower than `width`.
    #[serde(skip)]
    pub from: Arc<Network>,
    /// The games to which the calibration is fitted after training.
    #[serde(skip)]
    pub slow_games: CalibrationSamples,
}

impl TrainConfig {
    pub fn check(&self) -> Result<(), TrainerError> {
        Weights::check_width(self.width)?;
        let body = &self.from.weights().body;
        let is_deep = matches!(body, Body::Deep(_));
        if (is_deep || self.deep) && self.width > MAX_WIDTH {
            return Err(TrainerError::TooWideForDeep(self.width));
        }
        if body.width() > self.width && (is_deep || !self.deep) {
            return Err(TrainerError::Narrowing { from: body.width(), to: self.width });
        }
        Ok(())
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

pub fn checkpoint_path(out: &Path) -> PathBuf {
    with_suffix(out, ".checkpoint")
}

/// Trains on the current rayon pool and writes the network to `out`, with a plot of the loss beside it.
///
/// Each epoch leaves a checkpoint beside `out`, from which a run with the same settings and data resumes.
pub fn run(
    config: &TrainConfig,
    data: &Dataset,
    out: &Path,
    stop: &AtomicBool,
    report: &dyn Fn(Progress),
) -> Result<(), TrainerError> {
    config.check()?;
    let mut checkpoint = Checkpoint::open(checkpoint_path(out), config, data)?;
    let (Weights { body, head, .. }, width) = (config.from.weights(), config.width);
    let (job, random) = (Job { config, data, out, stop, report }, &mut seeded_rng(config.seed, 0));
    let (body, head) = match (checkpoint.former_shape, body) {
        (Some(Shape { is_deep: true, width, .. }), _) => {
            job.fit(DeepModel::random_init(width, head, random), &mut checkpoint)
        }
        (Some(Shape { staged, width, .. }), _) => job.fit(FlatModel::zeros(width, staged), &mut checkpoint),
        (_, Body::Deep(source)) => job.fit(DeepModel::starting_from(source, head, width, random), &mut checkpoint),
        (_, Body::Flat(_)) if config.deep => job.fit(DeepModel::random_init(width, head, random), &mut checkpoint),
        (_, Body::Flat(source)) => {
            job.fit(FlatModel::starting_from(source, head, width, config.staged, random), &mut checkpoint)
        }
    }?;
    let weights = Weights { body, head, uncertainty: None, ..*config.from.weights() };
    let calibration = config.slow_games.calibrate(&Network::new(weights.clone())?);
    let games = (data.positions() as u64 / POSITIONS_PER_UNCERTAINTY_GAME).min(uncertainty::GAMES);
    Network::new(uncertainty::with_heads(Weights { calibration, ..weights }, games, config.seed, stop, &|| {})?)?
        .save(out)?;
    checkpoint.discard()
}

struct Job<'a> {
    config: &'a TrainConfig,
    data: &'a Dataset,
    out: &'a Path,
    stop: &'a AtomicBool,
    report: &'a dyn Fn(Progress),
}

impl Job<'_> {
    fn fit<M: Model>(&self, model: M, checkpoint: &mut Checkpoint) -> Result<(Body, Head), TrainerError> {
        let Self { config, data, out, stop, report } = *self;
        let mut state = checkpoint.resume(model)?;
        let mut workers: Vec<_> = (0..rayon::current_num_threads()).map(|_| state.model.worker()).collect();
        let steps_per_epoch = data.training.count.div_ceil(M::POSITIONS_PER_STEP);
        let steps = steps_per_epoch as u64 * u64::from(config.epochs);
        let (mut samples, mut held_out_entropy) = (Vec::new(), Entropy::default());
        held_out_entropy.extend(&data.validation);
        for epoch in state.losses.len() as u32..config.epochs {
            let mut random = seeded_rng(config.seed, 1 + u64::from(epoch));
            let (mut done, mut total_loss, mut positions_seen) = (steps_per_epoch as u64 * u64::from(epoch), 0.0, 0);
            let groups = data.shuffle_groups(&mut random);
            for (number, group) in groups.iter().enumerate() {
                data.read(group, &mut samples)?;
                let sequences = shuffled_sequences(&samples, M::SEQUENCE_LENGTH, &mut random);
                let group_steps = (steps_per_epoch + number) / groups.len();
                for sequences in sequences.chunks(sequences.len().div_ceil(group_steps).max(1)) {
                    if stop.load(Relaxed) {
                        return Err(TrainerError::Interrupted);
                    }
                    total_loss += parallel_pass(&state.model, &mut workers, sequences, true);
                    (done, positions_seen) = (done + 1, positions_seen + M::SEQUENCE_LENGTH * sequences.len());
                    let rate = config.learning_rate * rate_schedule(done, steps);
                    state.optimiser.step(&mut state.model, &mut workers, rate, done);
                    let active_workers = sequences.chunks(sequences.len().div_ceil(workers.len())).len();
                    workers[..active_workers].iter().for_each(|worker| state.model.update_sparse(worker, rate));
                    report(Progress::Step { done, steps });
                }
            }
            let held_out: Vec<_> = data.validation.chunks(M::SEQUENCE_LENGTH).collect();
            let validation = parallel_pass(&state.model, &mut workers, &held_out, false);
            let loss = Loss {
                training: (total_loss / positions_seen as f64 - data.training.mean()) as f32,
                validation: (validation / data.validation.len() as f64 - held_out_entropy.mean()) as f32,
            };
            state.losses.push(loss);
            checkpoint.save(&state)?;
            plot(&with_suffix(out, ".loss.svg"), &state.losses)?;
            report(Progress::Epoch { number: epoch + 1, loss });
        }
        Ok((state.model.quantised_body(), state.model.quantised_head()))
    }
}

fn plot(path: &Path, losses: &[Loss]) -> Result<(), TrainerError> {
    let curve = |of: fn(&Loss) -> f32| (1..).map(f64::from).zip(losses.iter().map(of).map(f64::from)).collect();
    let curves = [("training", curve(|loss| loss.training)), ("validation", curve(|loss| loss.validation))];
    write_whole(path, damier_plot::curves("Loss by epoch", "epoch", &curves).as_bytes()).in_file(path)
}

/// The learning rate's factor at a step: a short warm-up, while Adam's moment estimates settle, and then a linear decay
/// to zero.
fn rate_schedule(step: u64, steps: u64) -> f32 {
    let warm_up = (steps / 20).clamp(1, 200);
    (step as f32 / warm_up as f32).min(1.0) * (steps + 1 - step) as f32 / steps as f32
}

/// Cuts the samples into runs of `run` consecutive positions, and shuffles the runs. A random offset moves the cuts in
/// each epoch.
fn shuffled_sequences<'a>(samples: &'a [Sample], run: usize, random: &mut impl Rng) -> Vec<&'a [Sample]> {
    let (skipped, count) = (random.random_range(0..run as u32) as usize, (samples.len() / run).saturating_sub(1));
    let mut sequences: Vec<_> = samples[skipped.min(samples.len())..].chunks(run).take(count).collect();
    sequences.shuffle(random);
    sequences
}

/// Divides the runs among the workers, and returns their summed loss.
fn parallel_pass<M: Model>(model: &M, workers: &mut [M::Worker], sequences: &[&[Sample]], with_gradient: bool) -> f64 {
    let active_workers = sequences.par_chunks(sequences.len().div_ceil(workers.len()));
    workers.par_iter_mut().zip(active_workers).map(|(worker, share)| model.pass(worker, share, with_gradient)).sum()
}

#[cfg(test)]
mod tests;
