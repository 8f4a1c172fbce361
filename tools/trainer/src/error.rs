//! The errors of self-play, training and tuning.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use damier_engine::EngineError;
use damier_engine::network::NetworkError;
use damier_engine::tuning::TuningError;
use damier_selfplay::DataError;

#[derive(Debug, thiserror::Error)]
pub enum TrainerError {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("the data holds {0} positions, too few to train and validate on")]
    TooLittleData(usize),
    #[error("a network of width {from} cannot be narrowed to {to}")]
    Narrowing { from: usize, to: usize },
    #[error("a deep network has a width of at most {max}, not {0}", max = damier_engine::network::deep::MAX_WIDTH)]
    TooWideForDeep(usize),
    #[error("interrupted: run the same command to go on")]
    Interrupted,
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error(transparent)]
    Tuning(#[from] TuningError),
}

impl TrainerError {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

pub(crate) trait InFile<T> {
    /// Names the file that an error is about.
    fn in_file(self, path: &Path) -> Result<T, TrainerError>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, TrainerError> {
        self.map_err(|cause| TrainerError::file(path, cause))
    }
}
