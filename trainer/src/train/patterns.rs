//! Fitting the pattern tables to what the hidden layer leaves unexplained.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_engine::network::{
    Evaluator, FILLINGS, Fillings, Network, PATTERN_SCALE, Patterns, SCORE_PER_LOGIT, Weights,
};
use damier_system::cpu::{Cpu, InstructionSet};
use damier_system::memory::prefetch;
use damier_system::with_cpu;
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{Dataset, Progress};
use crate::TrainerError;
use crate::data::Sample;

const PASSES: usize = 2;
/// `AdaGrad` keeps the steps of a rare filling this small, so that it moves only as far as its evidence goes.
const RATE: f32 = 0.04;

/// A position, with the logit that it has without patterns.
#[derive(Clone, Copy)]
struct Lesson {
    fillings: Fillings,
    logit: f32,
    target: f32,
}

#[derive(Clone, Copy)]
struct Entry {
    weight: f32,
    /// One, and the squares of its gradients so far.
    evidence: f32,
}

/// The patterns of `weights`, trained further beside its other weights.
pub(super) fn fit(
    weights: &Weights,
    data: &Dataset,
    random: &mut impl Rng,
    stop: &AtomicBool,
    report: &dyn Fn(Progress),
) -> Result<Patterns, TrainerError> {
    let bare = Arc::new(Network::new(Weights { patterns: None, ..weights.clone() })?);
    let mut patterns = weights.patterns.clone().unwrap_or_else(Patterns::zeros);
    let entry = |&weight: &i8| Entry { weight: f32::from(weight) / PATTERN_SCALE as f32, evidence: 1.0 };
    let mut entries: Vec<_> = patterns.0.as_flattened().iter().map(entry).collect();
    let parts: Vec<_> = (0..PASSES).flat_map(|_| data.windows(random)).collect();
    let mut samples = Vec::new();
    for (done, part) in parts.iter().enumerate() {
        if stop.load(Relaxed) {
            return Err(TrainerError::Interrupted);
        }
        data.read(part, &mut samples)?;
        let mut lessons = lessons(&bare, &samples);
        lessons.shuffle(random);
        let rate = RATE * (2.0 * (parts.len() - done) as f32 / parts.len() as f32).min(1.0);
        learn(&mut entries, &lessons, rate);
        report(Progress::Step { done: done as u64 + 1, steps: parts.len() as u64 });
    }
    for (weight, entry) in patterns.0.as_flattened_mut().iter_mut().zip(entries) {
        *weight = (entry.weight * PATTERN_SCALE as f32).round() as i8;
    }
    Ok(patterns)
}

fn learn(entries: &mut [Entry], lessons: &[Lesson], rate: f32) {
    const PREFETCHED: usize = 4;
    for (number, lesson) in lessons.iter().enumerate() {
        lessons
            .get(number + PREFETCHED)
            .into_iter()
            .flat_map(Lesson::places)
            .for_each(|place| prefetch(&entries[place]));
        let logit = lesson.logit + lesson.places().map(|place| entries[place].weight).sum::<f32>();
        let error = 1.0 / (1.0 + (-logit).exp()) - lesson.target;
        for place in lesson.places() {
            let entry = &mut entries[place];
            entry.evidence += error * error;
            entry.weight -= rate * error / entry.evidence.sqrt();
        }
    }
}

impl Lesson {
    fn places(&self) -> impl Iterator<Item = usize> {
        self.fillings.iter().enumerate().map(|(window, &filling)| window * FILLINGS + usize::from(filling))
    }
}

fn lessons(network: &Arc<Network>, samples: &[Sample]) -> Vec<Lesson> {
    const PART: usize = 1 << 15;
    let of_part = |part| with_cpu!(InstructionSet::best(), |cpu| lessons_on(cpu, network, part));
    samples.par_chunks(PART).flat_map_iter(of_part).collect()
}

fn lessons_on(cpu: impl Cpu, network: &Arc<Network>, samples: &[Sample]) -> Vec<Lesson> {
    let (mut evaluator, mut lessons) = (Evaluator::new(Arc::clone(network)), Vec::new());
    cpu.run(
        #[inline(always)]
        || {
            for sample in samples {
                let position = sample.position();
                let Some(fillings) = Patterns::fillings(&position) else { continue };
                let logit = evaluator.evaluate(cpu, &position).hundredths() as f32 / SCORE_PER_LOGIT as f32;
                lessons.push(Lesson { fillings, logit, target: sample.target });
            }
        },
    );
    lessons
}

/// The mean cross-entropy of a whole network.
pub(super) fn cross_entropy(network: Network, samples: &[Sample]) -> f64 {
    let mut evaluator = Evaluator::new(Arc::new(network));
    let loss = |sample: &Sample| {
        let score = evaluator.evaluate(damier_system::cpu::Portable, &sample.position());
        let logit = score.hundredths() as f32 / SCORE_PER_LOGIT as f32;
        f64::from((-logit.abs()).exp().ln_1p() + logit.max(0.0) - sample.target * logit)
    };
    samples.iter().map(loss).sum::<f64>() / samples.len() as f64
}
