//! Network files. Inside the envelope, all little-endian: the width (4 bytes), then the inputs, biases and outputs of
//! [`Weights`] (2 bytes each), then its direct weights (4 bytes each). Version 1 holds a network with one stage, and
//! version 2 a staged one.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use damier_system::file::{read_limited, write_whole};
use damier_system::sealed::{Format, SealError};

use super::inputs::{DIRECT, FEATURES, OUTPUTS, stages};
use super::{BLOCK, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_WIDTH, Network, Weights};

const FORMAT: Format = Format { name: "network", magic: *b"DMR-NET\n", version: 2 };
const UNSTAGED: Format = Format { version: 1, ..FORMAT };
const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<NetworkError> },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Seal(#[from] SealError),
    #[error("a width of {0} is not a multiple of {BLOCK} up to {MAX_WIDTH}")]
    Width(usize),
    #[error("the number of weights does not fit the width")]
    Shape,
    #[error("a weight is so large that sums would overflow")]
    Range,
}

impl Weights {
    pub fn check_width(width: usize) -> Result<(), NetworkError> {
        let fits = width.is_multiple_of(BLOCK) && (BLOCK..=MAX_WIDTH).contains(&width);
        if fits { Ok(()) } else { Err(NetworkError::Width(width)) }
    }

    pub(super) fn check(&self) -> Result<(), NetworkError> {
        Self::check_width(self.width)?;
        let lengths = [self.inputs.len(), self.biases.len(), self.outputs.len(), self.direct.len()];
        let units = stages(self.staged) * self.width;
        if lengths != [FEATURES * units, units, OUTPUTS * 2 * self.width, OUTPUTS] {
            return Err(NetworkError::Shape);
        }
        let within = |values: &[i16], limit: i16| values.iter().all(|value| (-limit..=limit).contains(value));
        let fits = within(&self.inputs, MAX_INPUT_WEIGHT)
            && within(&self.biases, MAX_INPUT_WEIGHT)
            && within(&self.outputs, MAX_OUTPUT_WEIGHT);
        if fits { Ok(()) } else { Err(NetworkError::Range) }
    }

    fn decode(contents: &[u8], staged: bool) -> Result<Self, NetworkError> {
        let (width, mut rest) = contents.split_first_chunk().ok_or(NetworkError::Shape)?;
        let width = u32::from_le_bytes(*width) as usize;
        Self::check_width(width)?;
        let mut rows = |count: usize| {
            let bytes = rest.split_off(..2 * count * width).ok_or(NetworkError::Shape)?;
            Ok::<Vec<_>, NetworkError>(bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect())
        };
        let (inputs, biases, outputs) = (rows(stages(staged) * FEATURES)?, rows(stages(staged))?, rows(2 * OUTPUTS)?);
        if rest.len() != 4 * DIRECT * OUTPUTS {
            return Err(NetworkError::Shape);
        }
        let direct: Vec<_> = rest.as_chunks().0.iter().map(|&four| i32::from_le_bytes(four)).collect();
        Ok(Self { width, staged, inputs, biases, outputs, direct: direct.as_chunks().0.to_vec() })
    }

    fn encode(&self) -> Vec<u8> {
        let rows = self.inputs.iter().chain(&self.biases).chain(&self.outputs).flat_map(|weight| weight.to_le_bytes());
        let direct = self.direct.iter().flatten().flat_map(|weight| weight.to_le_bytes());
        (self.width as u32).to_le_bytes().into_iter().chain(rows).chain(direct).collect()
    }
}

impl Network {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let opened = FORMAT.open(bytes)?;
        Self::new(Weights::decode(opened.contents, opened.version != UNSTAGED.version)?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        (if self.weights.staged { FORMAT } else { UNSTAGED }).seal(&self.weights.encode())
    }

    /// An error names the file.
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        let load = || Self::from_bytes(&read_limited(path, MAX_FILE_BYTES)?);
        load().map_err(|cause| cause.in_file(path))
    }

    pub fn chosen_or_built_in(path: Option<&Path>) -> Result<Arc<Self>, NetworkError> {
        Ok(path.map(Self::load).transpose()?.map_or_else(Self::built_in, Arc::new))
    }

    pub fn save(&self, path: &Path) -> Result<(), NetworkError> {
        write_whole(path, &self.to_bytes()).map_err(|cause| NetworkError::from(cause).in_file(path))
    }
}

impl NetworkError {
    fn in_file(self, path: &Path) -> Self {
        Self::InFile { path: path.to_owned(), cause: Box::new(self) }
    }
}
