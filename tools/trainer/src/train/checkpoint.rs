//! A training run between two epochs. The file holds little-endian words: the fingerprint, then floats for the
//! parameters, the optimiser's two moments, any sparse values, and each epoch's two losses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crc32fast::Hasher;
use damier_engine::network::Network;
use damier_system::file::write_whole;
use damier_system::sealed::Format;

use super::flat::FlatModel;
use super::model::Model;
use super::optimiser::AdamW;
use super::{Dataset, Loss, Recipe};
use crate::error::InFile;
use crate::{TrainerError, state};

const FORMAT: Format = Format { name: "training checkpoint", magic: *b"DMR-CKPT", version: 1 };
/// The normal game's network in the first release, which was flat and staged.
const FORMER: (u32, u64) = (2_419_437_410, 1_257_764);
const FORMER_WIDTH: usize = 256;

/// Of the recipe, the data and the starting network, which is given by its CRC-32 and its length.
fn fingerprint(recipe: &Recipe, data: &Dataset, (checksum, length): (u32, u64)) -> u32 {
    let mut hasher = Hasher::new();
    hasher.update(&serde_json::to_vec(&(recipe, data.training.count, data.training.mean())).unwrap_or_default());
    hasher.combine(&Hasher::new_with_initial_len(checksum, length));
    hasher.finalize()
}

/// The place of a run's checkpoint, and what an interrupted run left there.
pub(super) struct Checkpoint {
    path: PathBuf,
    fingerprint: u32,
    floats: Option<Vec<f32>>,
    /// The model that a run began with, if that was an earlier release's built-in network.
    pub former: Option<FlatModel>,
}

/// All that a run has learned.
pub(super) struct State<M> {
    pub model: M,
    pub optimiser: AdamW,
    pub losses: Vec<Loss>,
}

impl Checkpoint {
    /// One from another run is refused rather than overwritten.
    pub fn open(path: PathBuf, recipe: &Recipe, data: &Dataset) -> Result<Self, TrainerError> {
        let network = recipe.from.to_bytes();
        let own = fingerprint(recipe, data, (crc32fast::hash(&network), network.len() as u64));
        let Some(contents) = state::read(&FORMAT, &path)? else {
            return Ok(Self { path, fingerprint: own, floats: None, former: None });
        };
        let words = contents.as_chunks().0;
        let found = words.first().copied().map(u32::from_le_bytes);
        // A run `--from built-in` outlasts the release that began it, as the checkpoint holds all that it has learned.
        let width = recipe.width.max(FORMER_WIDTH);
        let is_former = Arc::ptr_eq(&recipe.from, &Network::built_in())
            && found == Some(fingerprint(&Recipe { width, ..recipe.clone() }, data, FORMER));
        let fingerprint = found.filter(|&found| found == own || is_former).ok_or_else(|| foreign(&path))?;
        let floats = Some(words[1..].iter().copied().map(f32::from_le_bytes).collect());
        Ok(Self { path, fingerprint, floats, former: is_former.then(|| FlatModel::zeros(width, true)) })
    }

    /// Where the run stood, or else its start with this model.
    pub fn resume<M: Model>(&mut self, model: M) -> Result<State<M>, TrainerError> {
        let mut state = State { optimiser: AdamW::new(&model), model, losses: Vec::new() };
        let Some(floats) = self.floats.take() else { return Ok(state) };
        let mut rest = floats.as_slice();
        let mut fill = |part: &mut [f32]| {
            part.copy_from_slice(rest.split_off(..part.len()).ok_or_else(|| foreign(&self.path))?);
            Ok::<_, TrainerError>(())
        };
        fill(state.model.values_mut())?;
        fill(&mut state.optimiser.mean)?;
        fill(&mut state.optimiser.square)?;
        fill(state.model.sparse_values_mut())?;
        state.losses = rest.as_chunks().0.iter().map(|&[training, validation]| Loss { training, validation }).collect();
        Ok(state)
    }

    pub fn save(&self, state: &State<impl Model>) -> Result<(), TrainerError> {
        let losses = state.losses.iter().flat_map(|loss| [&loss.training, &loss.validation]);
        let parts = [state.model.values(), &state.optimiser.mean, &state.optimiser.square, state.model.sparse_values()];
        let floats = parts.into_iter().flatten().chain(losses).flat_map(|value| value.to_le_bytes());
        let bytes: Vec<_> = self.fingerprint.to_le_bytes().into_iter().chain(floats).collect();
        write_whole(&self.path, &FORMAT.seal(&bytes)).in_file(&self.path)
    }

    pub fn discard(self) -> Result<(), TrainerError> {
        std::fs::remove_file(&self.path).in_file(&self.path)
    }
}

fn foreign(path: &Path) -> TrainerError {
    TrainerError::file(path, "it was made with other data or settings: delete it to start afresh")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Labelling;
    use crate::train::SlowGames;

    #[test]
    fn a_run_from_the_built_in_network_of_the_first_release_resumes_as_a_flat_one() {
        let games = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/format-1.games");
        let data = Dataset::open(&[games], Labelling::default(), None).unwrap();
        let recipe = |width, seed| Recipe {
            width,
            staged: false,
            deep: false,
            epochs: 2,
            learning_rate: 0.004,
            seed,
            from: Network::built_in(),
            slow_games: SlowGames::default(),
        };
        let dir = tempfile::tempdir().unwrap();
        let (path, losses) = (dir.path().join("checkpoint"), vec![Loss { training: 0.5, validation: 0.25 }]);
        let (fingerprint, model) = (fingerprint(&recipe(256, 1), &data, FORMER), FlatModel::zeros(256, true));
        let begun = Checkpoint { path: path.clone(), fingerprint, floats: None, former: None };
        begun.save(&State { optimiser: AdamW::new(&model), model, losses: losses.clone() }).unwrap();
        for _ in 0..2 {
            let mut checkpoint = Checkpoint::open(path.clone(), &recipe(128, 1), &data).unwrap();
            let former = checkpoint.former.take().unwrap();
            let state = checkpoint.resume(former).unwrap();
            assert_eq!(state.losses, losses);
            checkpoint.save(&state).unwrap();
        }
        assert!(Checkpoint::open(path, &recipe(128, 2), &data).is_err());
    }
}
