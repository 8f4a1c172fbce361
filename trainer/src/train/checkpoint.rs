//! A training run between two epochs. The file holds little-endian words: the fingerprint, then floats for the
//! parameters, the optimiser's two moments, any patterns' weights with their evidence, and each epoch's two losses.

use std::path::Path;
use std::sync::Arc;

use crc32fast::Hasher;
use damier_engine::network::Network;
use damier_system::file::write_whole;
use damier_system::sealed::Format;

use super::model::Model;
use super::optimiser::AdamW;
use super::patterns::PatternModel;
use super::{Dataset, Loss, Recipe};
use crate::error::InFile;
use crate::{TrainerError, state};

const FORMAT: Format = Format { name: "training checkpoint", magic: *b"DMR-CKPT", version: 1 };

/// The CRC-32 and the length of each network that an earlier release had built in for the normal game.
const FORMERLY_BUILT_IN: [(u32, u64); 1] = [(2_419_437_410, 1_257_764)];

/// A run `--from built-in` outlasts the release that began it, as the checkpoint holds all that it has learned.
pub(super) fn fingerprints(recipe: &Recipe, data: &Dataset) -> Vec<u32> {
    let settings = serde_json::to_vec(&(recipe, data.training.count, data.training.mean())).unwrap_or_default();
    let network = recipe.from.to_bytes();
    let mut networks = vec![(crc32fast::hash(&network), network.len() as u64)];
    if Arc::ptr_eq(&recipe.from, &Network::built_in()) {
        networks.extend(FORMERLY_BUILT_IN);
    }
    let fingerprint = |(checksum, length)| {
        let mut hasher = Hasher::new();
        hasher.update(&settings);
        hasher.combine(&Hasher::new_with_initial_len(checksum, length));
        hasher.finalize()
    };
    networks.into_iter().map(fingerprint).collect()
}

pub(super) struct Checkpoint {
    /// Those of the recipe and the data. The first is written, and any is read.
    pub fingerprints: Vec<u32>,
    pub model: Model,
    pub optimiser: AdamW,
    pub losses: Vec<Loss>,
}

impl Checkpoint {
    pub fn save(&self, path: &Path) -> Result<(), TrainerError> {
        let losses = self.losses.iter().flat_map(|loss| [&loss.training, &loss.validation]);
        let floats = self
            .model
            .values
            .iter()
            .chain(&self.optimiser.mean)
            .chain(&self.optimiser.square)
            .chain(self.model.patterns.0.as_flattened())
            .chain(losses);
        let bytes = self.fingerprints[0].to_le_bytes().into_iter().chain(floats.flat_map(|value| value.to_le_bytes()));
        write_whole(path, &FORMAT.seal(&bytes.collect::<Vec<_>>())).in_file(path)
    }

    /// Takes over the file's state, if there is a file. One from another run is refused rather than overwritten.
    pub fn resume_from(&mut self, path: &Path) -> Result<(), TrainerError> {
        let Some(contents) = state::read(&FORMAT, path)? else { return Ok(()) };
        let count = self.model.values.len();
        let words = self.fingerprints.iter().find_map(|own| contents.strip_prefix(&own.to_le_bytes()));
        let words = words.map(|rest| rest.as_chunks().0);
        let Some(words) = words.filter(|words| words.len() >= 3 * count) else {
            return Err(TrainerError::file(path, "it was made with other data or settings: delete it to start afresh"));
        };
        // A run that began from a built-in network without patterns goes on without them.
        if words.len() < 3 * count + 2 * self.model.patterns.0.len() {
            self.model.patterns = PatternModel::default();
        }
        let mut floats = words.iter().map(|&word| f32::from_le_bytes(word));
        for part in [&mut self.model.values, &mut self.optimiser.mean, &mut self.optimiser.square] {
            *part = floats.by_ref().take(count).collect();
        }
        self.model.patterns.0.as_flattened_mut().iter_mut().zip(floats.by_ref()).for_each(|(to, from)| *to = from);
        self.losses =
            std::iter::from_fn(|| Some(Loss { training: floats.next()?, validation: floats.next()? })).collect();
        Ok(())
    }

    pub fn discard(path: &Path) -> Result<(), TrainerError> {
        std::fs::remove_file(path).in_file(path)
    }
}

#[cfg(test)]
mod tests {
    use damier_engine::network::{Patterns, Weights};

    use super::*;

    #[test]
    fn a_run_from_before_the_patterns_resumes_without_them() {
        let state = |fingerprints: &[u32], patterns| {
            let model = Model::copy_of(&Weights { patterns, ..Weights::material() }, 128, false);
            Checkpoint { fingerprints: fingerprints.to_vec(), optimiser: AdamW::new(&model), model, losses: Vec::new() }
        };
        let dir = tempfile::tempdir().unwrap();
        let (path, losses) = (dir.path().join("checkpoint"), vec![Loss { training: 0.5, validation: 0.25 }]);
        Checkpoint { losses: losses.clone(), ..state(&[1], None) }.save(&path).unwrap();
        for _ in 0..2 {
            let mut resumed = state(&[2, 1], Some(Patterns::zeros()));
            resumed.resume_from(&path).unwrap();
            assert_eq!((&resumed.losses, resumed.model.patterns.0.len()), (&losses, 0));
            resumed.save(&path).unwrap();
        }
    }
}
