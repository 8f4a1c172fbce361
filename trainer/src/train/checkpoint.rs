//! A training run between two epochs. The file holds little-endian words: the fingerprint, then floats for the
//! parameters, the optimiser's two moments, and each epoch's two losses.

use std::path::Path;

use damier_system::file::write_whole;
use damier_system::sealed::Format;

use super::Loss;
use super::model::Model;
use super::optimiser::AdamW;
use crate::error::InFile;
use crate::{TrainerError, state};

const FORMAT: Format = Format { name: "training checkpoint", magic: *b"DMR-CKPT", version: 1 };

pub(super) struct Checkpoint {
    /// Of the recipe and the data.
    pub fingerprint: u32,
    pub model: Model,
    pub optimiser: AdamW,
    pub losses: Vec<Loss>,
}

impl Checkpoint {
    pub fn save(&self, path: &Path) -> Result<(), TrainerError> {
        let losses = self.losses.iter().flat_map(|loss| [&loss.training, &loss.validation]);
        let floats = self.model.values.iter().chain(&self.optimiser.mean).chain(&self.optimiser.square).chain(losses);
        let bytes = self.fingerprint.to_le_bytes().into_iter().chain(floats.flat_map(|value| value.to_le_bytes()));
        write_whole(path, &FORMAT.seal(&bytes.collect::<Vec<_>>())).in_file(path)
    }

    /// Takes over the file's state, if there is a file. One from another run is refused rather than overwritten.
    pub fn resume_from(&mut self, path: &Path) -> Result<(), TrainerError> {
        let Some(contents) = state::read(&FORMAT, path)? else { return Ok(()) };
        let count = self.model.values.len();
        let words = contents.strip_prefix(&self.fingerprint.to_le_bytes()).map(|rest| rest.as_chunks().0);
        let Some(words) = words.filter(|words| words.len() >= 3 * count) else {
            return Err(TrainerError::file(path, "it was made with other data or settings: delete it to start afresh"));
        };
        let mut floats = words.iter().map(|&word| f32::from_le_bytes(word));
        for part in [&mut self.model.values, &mut self.optimiser.mean, &mut self.optimiser.square] {
            *part = floats.by_ref().take(count).collect();
        }
        self.losses =
            std::iter::from_fn(|| Some(Loss { training: floats.next()?, validation: floats.next()? })).collect();
        Ok(())
    }

    pub fn discard(path: &Path) -> Result<(), TrainerError> {
        std::fs::remove_file(path).in_file(path)
    }
}
