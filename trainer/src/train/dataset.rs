//! The positions of some data files, in memory, split by game into training and validation.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::gradient::RUN;
use crate::TrainerError;
use crate::data::{Labelling, Sample, for_each_batch};

/// One game in this many is held out. Positions of one game are so alike that a split by position would leak.
const HOLD_OUT: usize = 50;

pub struct Dataset {
    /// In the order of their games, so that neighbours differ by a move or two.
    pub(super) training: Vec<Sample>,
    pub(super) validation: Vec<Sample>,
    /// The least cross-entropy that any network could have.
    pub(super) training_entropy: f64,
    pub(super) validation_entropy: f64,
}

impl Dataset {
    /// A game that is in the files twice, as when shards have been joined and kept too, counts once.
    pub fn load(paths: &[impl AsRef<Path>], labelling: Labelling) -> Result<Self, TrainerError> {
        let (mut training, mut validation, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for path in paths {
            for_each_batch(path.as_ref(), |batch| {
                let lengths: Vec<_> = batch.games.iter().map(|game| game.plies.len() as u16).collect();
                if !seen.insert((batch.seed, batch.first_game, lengths)) {
                    return;
                }
                for (place, game) in batch.games.iter().enumerate() {
                    let samples = if place % HOLD_OUT == 0 { &mut validation } else { &mut training };
                    game.label(labelling, batch.score_per_logit, samples);
                }
            })?;
        }
        if training.len() < 2 * RUN || validation.is_empty() {
            return Err(TrainerError::TooLittleData(training.len() + validation.len()));
        }
        Ok(Self {
            training_entropy: entropy(&training),
            validation_entropy: entropy(&validation),
            training,
            validation,
        })
    }

    pub fn positions(&self) -> usize {
        self.training.len() + self.validation.len()
    }
}

fn entropy(samples: &[Sample]) -> f64 {
    let surprise = |share: f32| if share > 0.0 { -share * share.ln() } else { 0.0 };
    let sum = |part: &[Sample]| part.iter().map(|s| f64::from(surprise(s.target) + surprise(1.0 - s.target))).sum();
    // Fixed parts give the same sum whatever the threads do, which a checkpoint's fingerprint relies on.
    let parts: Vec<f64> = samples.par_chunks(1 << 16).map(sum).collect();
    parts.iter().sum::<f64>() / samples.len() as f64
}
