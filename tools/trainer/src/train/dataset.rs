//! The positions of some data files, split by game into training and validation. They stay on disk, and pass through
//! memory a window at a time.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use damier_board::Variant;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::TrainerError;
use crate::data::{Batch, Labelling, Reader, Sample};

/// One game in this many is held out. Positions of one game are so alike that a split by position would leak.
const HOLD_OUT: usize = 50;
/// The positions that are shuffled together: those of some 15,000 games from all over the files.
const WINDOW: usize = 1 << 20;
/// More would not make the held-out loss any clearer.
const MAX_VALIDATION: usize = 1 << 18;

/// Two runs of the longest kind.
const FEWEST_POSITIONS: usize = 16;

/// Where a batch lies.
#[derive(Clone, Copy)]
pub(super) struct Place {
    file: usize,
    offset: u64,
    /// Its training positions.
    pub samples: usize,
}

pub struct Dataset {
    files: Mutex<Vec<Reader>>,
    places: Vec<Place>,
    labelling: Labelling,
    variant: Option<Variant>,
    positions: usize,
    pub(super) training: Entropy,
    pub(super) validation: Vec<Sample>,
}

impl Dataset {
    /// Reads the files through once. They must all be of one variant, and of `variant` if there is one. A game that is
    /// in them twice, as when shards have been joined and kept too, counts once.
    pub fn open(
        paths: &[impl AsRef<Path>],
        labelling: Labelling,
        variant: Option<Variant>,
    ) -> Result<Self, TrainerError> {
        let mut data = Self {
            files: Mutex::default(),
            places: Vec::new(),
            labelling,
            variant,
            positions: 0,
            training: Entropy::default(),
            validation: Vec::new(),
        };
        let (mut files, mut seen, hasher) = (Vec::new(), HashSet::new(), RandomState::new());
        for path in paths {
            let mut reader = Reader::open(path.as_ref())?;
            loop {
                data.variant.inspect(|&variant| reader.expect(variant));
                let offset = reader.offset();
                let Some(batch) = reader.next().transpose()? else { break };
                let lengths: Vec<_> = batch.games.iter().map(|game| game.plies.len()).collect();
                if seen.insert(hasher.hash_one((batch.seed, batch.first_game, lengths))) {
                    data.add(&batch, files.len(), offset);
                }
            }
            files.push(reader);
        }
        if data.training.count < FEWEST_POSITIONS || data.validation.is_empty() {
            return Err(TrainerError::TooLittleData(data.positions));
        }
        Ok(Self { files: files.into(), ..data })
    }

    fn add(&mut self, batch: &Batch, file: usize, offset: u64) {
        let (mut training, mut held_out) = (Vec::new(), Vec::new());
        self.label(batch, false, &mut training);
        self.label(batch, true, &mut held_out);
        self.variant = Some(batch.variant);
        self.positions += training.len() + held_out.len();
        self.places.push(Place { file, offset, samples: training.len() });
        self.training.extend(&training);
        self.validation.extend(held_out.iter().take(MAX_VALIDATION - self.validation.len()));
    }

    fn label(&self, batch: &Batch, held_out: bool, samples: &mut Vec<Sample>) {
        for (_, game) in batch.games.iter().enumerate().filter(|(place, _)| (place % HOLD_OUT == 0) == held_out) {
            game.label(self.labelling, batch.score_per_logit, samples);
        }
    }

    pub fn positions(&self) -> usize {
        self.positions
    }

    pub fn variant(&self) -> Variant {
        self.variant.unwrap_or_default()
    }

    /// All batches in a random order, in groups of about one size that each fit memory.
    pub(super) fn windows(&self, random: &mut impl Rng) -> Vec<Vec<Place>> {
        let mut places = self.places.clone();
        places.shuffle(random);
        let count = self.training.count.div_ceil(WINDOW);
        (0..count).map(|window| places.iter().skip(window).step_by(count).copied().collect()).collect()
    }

    /// Replaces `samples` by a window's, in the order of their games, so that neighbours differ by a move or two.
    pub(super) fn read(&self, window: &[Place], samples: &mut Vec<Sample>) -> Result<(), TrainerError> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        samples.clear();
        samples.reserve_exact(window.iter().map(|place| place.samples).sum());
        for place in window {
            self.label(&files[place.file].read_at(place.offset)?, false, samples);
        }
        Ok(())
    }
}

/// The least cross-entropy that any network could have on some samples.
#[derive(Default)]
pub(super) struct Entropy {
    pub count: usize,
    // Summed in parts, in an order that the fingerprints of stored checkpoints rely on.
    whole_parts: f64,
    last_part: f64,
}

impl Entropy {
    const PART: usize = 1 << 16;

    pub fn extend(&mut self, samples: &[Sample]) {
        let surprise = |share: f32| if share > 0.0 { -share * share.ln() } else { 0.0 };
        for sample in samples {
            self.last_part += f64::from(surprise(sample.target) + surprise(1.0 - sample.target));
            self.count += 1;
            if self.count.is_multiple_of(Self::PART) {
                self.whole_parts += std::mem::take(&mut self.last_part);
            }
        }
    }

    pub fn mean(&self) -> f64 {
        (self.whole_parts + self.last_part) / self.count as f64
    }
}
