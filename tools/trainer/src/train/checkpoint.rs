//! Checkpoints: the state of a training run after an epoch. The file holds little-endian words of 4 bytes: the run's
//! fingerprint, and then floats for the parameters, Adam's two moments, any sparse parameters, and each epoch's two
//! losses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crc32fast::Hasher;
use damier_engine::network::{FileChecksum, Network, Weights};
use damier_system::file::write_whole;
use damier_system::sealed::Format;

use super::model::Model;
use super::optimiser::AdamW;
use super::{Dataset, Loss, TrainConfig};
use crate::error::InFile;
use crate::{TrainerError, state};

const FORMAT: Format = Format { name: "training checkpoint", magic: *b"DMR-CKPT", version: 1 };
/// The format-1 checksum of the normal game's material-only network. Fingerprints use it, so that stored checkpoints
/// still match.
const MATERIAL: FileChecksum = FileChecksum { crc: 778_112_822, length: 63_012 };

/// The kind and width of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub is_deep: bool,
    pub staged: bool,
    pub width: usize,
}

const SMALL_FLAT: Shape = Shape { is_deep: false, staged: false, width: 128 };
/// The built-in networks of earlier releases, of all variants. A run begun `--from built-in` can go on without its
/// starting network, since the checkpoint holds every weight.
const FORMER_BUILT_INS: [(FileChecksum, Shape); 6] = [
    (FileChecksum { crc: 2_419_437_410, length: 1_257_764 }, Shape { staged: true, width: 256, ..SMALL_FLAT }),
    (FileChecksum { crc: 990_960_157, length: 4_630_975 }, Shape { is_deep: true, ..SMALL_FLAT }),
    (FileChecksum { crc: 3_421_268_333, length: 63_091 }, SMALL_FLAT),
    (FileChecksum { crc: 3_006_051_139, length: 63_095 }, SMALL_FLAT),
    (FileChecksum { crc: 1_952_127_935, length: 63_089 }, SMALL_FLAT),
    (FileChecksum { crc: 2_191_266_783, length: 63_090 }, SMALL_FLAT),
];

/// Identifies a run by its settings, its data and its starting network.
fn fingerprint(config: &TrainConfig, data: &Dataset, start: FileChecksum) -> u32 {
    let mut hasher = Hasher::new();
    hasher.update(&serde_json::to_vec(&(config, data.training.count, data.training.mean())).unwrap_or_default());
    hasher.combine(&Hasher::new_with_initial_len(start.crc, start.length));
    hasher.finalize()
}

/// If the checkpoint with the fingerprint `found` has the same settings and data, but began from an earlier release's
/// built-in network, returns its model's shape.
fn find_former_shape(config: &TrainConfig, data: &Dataset, found: u32) -> Option<Shape> {
    let is_from_built_in = Arc::ptr_eq(&config.from, &Network::built_in_for(config.from.variant()));
    FORMER_BUILT_INS.into_iter().filter(|_| is_from_built_in).find_map(|(file, shape)| {
        let width = config.width.max(shape.width);
        let trained = Shape { is_deep: shape.is_deep || config.deep, staged: shape.staged || config.staged, width };
        (found == fingerprint(&TrainConfig { width, ..config.clone() }, data, file)).then_some(trained)
    })
}

/// A run's checkpoint file, and the contents that an interrupted run left in it.
pub(super) struct Checkpoint {
    path: PathBuf,
    fingerprint: u32,
    floats: Option<Vec<f32>>,
    /// The shape of the stored model, if the run began from an earlier release's built-in network.
    pub former_shape: Option<Shape>,
}

/// Everything that a run needs to continue.
pub(super) struct State<M> {
    pub model: M,
    pub optimiser: AdamW,
    pub losses: Vec<Loss>,
}

impl Checkpoint {
    /// Reads the checkpoint, if there is one. A checkpoint of another run is refused rather than overwritten.
    pub fn open(path: PathBuf, config: &TrainConfig, data: &Dataset) -> Result<Self, TrainerError> {
        let start = if *config.from.weights() == Weights::material() { MATERIAL } else { config.from.checksum() };
        let own = fingerprint(config, data, start);
        let Some(contents) = state::read(&FORMAT, &path)? else {
            return Ok(Self { path, fingerprint: own, floats: None, former_shape: None });
        };
        let words = contents.as_chunks().0;
        let found = words.first().copied().map(u32::from_le_bytes);
        let former_shape = found.and_then(|found| find_former_shape(config, data, found));
        let fingerprint =
            found.filter(|&found| found == own || former_shape.is_some()).ok_or_else(|| mismatch(&path))?;
        let floats = Some(words[1..].iter().copied().map(f32::from_le_bytes).collect());
        Ok(Self { path, fingerprint, floats, former_shape })
    }

    /// The stored state, loaded into `model`. Without a stored state, the run starts from `model` as it is.
    pub fn resume<M: Model>(&mut self, model: M) -> Result<State<M>, TrainerError> {
        let mut state = State { optimiser: AdamW::new(&model), model, losses: Vec::new() };
        let Some(floats) = self.floats.take() else { return Ok(state) };
        let mut rest = floats.as_slice();
        let mut fill = |part: &mut [f32]| {
            part.copy_from_slice(rest.split_off(..part.len()).ok_or_else(|| mismatch(&self.path))?);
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

fn mismatch(path: &Path) -> TrainerError {
    TrainerError::file(path, "it was made with other data or settings: delete it to start afresh")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Labelling;
    use crate::train::CalibrationSamples;
    use crate::train::flat::FlatModel;

    #[test]
    fn a_run_from_the_built_in_network_of_an_earlier_release_resumes_in_that_shape() {
        let games = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/format-1.games");
        let data = Dataset::open(&[games], Labelling::default(), None).unwrap();
        let config = |width, seed| TrainConfig {
            width,
            staged: false,
            deep: false,
            epochs: 2,
            learning_rate: 0.004,
            seed,
            from: Network::built_in(),
            slow_games: CalibrationSamples::default(),
        };
        let dir = tempfile::tempdir().unwrap();
        let (path, losses) = (dir.path().join("checkpoint"), vec![Loss { training: 0.5, validation: 0.25 }]);
        for (file, shape) in FORMER_BUILT_INS {
            let (fingerprint, model) =
                (fingerprint(&config(shape.width, 1), &data, file), FlatModel::zeros(128, false));
            let begun = Checkpoint { path: path.clone(), fingerprint, floats: None, former_shape: None };
            begun.save(&State { optimiser: AdamW::new(&model), model: model.clone(), losses: losses.clone() }).unwrap();
            for _ in 0..2 {
                let mut checkpoint = Checkpoint::open(path.clone(), &config(128, 1), &data).unwrap();
                assert_eq!(checkpoint.former_shape, Some(shape));
                let state = checkpoint.resume(model.clone()).unwrap();
                assert_eq!(state.losses, losses);
                checkpoint.save(&state).unwrap();
            }
            assert!(Checkpoint::open(path.clone(), &config(128, 2), &data).is_err());
        }
    }
}
