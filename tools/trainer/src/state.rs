//! The state files from which a long job resumes. `load` and `save` keep JSON in the checksummed envelope of
//! [`damier_system::sealed`].

use std::io::ErrorKind;
use std::path::Path;

use damier_system::file::{read_limited, write_whole};
use damier_system::sealed::Format;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::TrainerError;
use crate::error::InFile;

const MAX_BYTES: u64 = 256 << 20;

/// The checked contents of a file, or `None` if there is no such file yet.
pub(crate) fn read(format: &Format, path: &Path) -> Result<Option<Vec<u8>>, TrainerError> {
    match read_limited(path, MAX_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(format.open(&bytes.in_file(path)?).in_file(path)?.contents.to_vec())),
    }
}

pub(crate) fn load<T: DeserializeOwned>(format: &Format, path: &Path) -> Result<Option<T>, TrainerError> {
    read(format, path)?.map(|contents| serde_json::from_slice(&contents).in_file(path)).transpose()
}

pub(crate) fn save(format: &Format, path: &Path, state: &impl Serialize) -> Result<(), TrainerError> {
    write_whole(path, &format.seal(&serde_json::to_vec(state).in_file(path)?)).in_file(path)
}
