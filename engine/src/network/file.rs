//! Network files. Inside the envelope, all little-endian: a [`Header`], then the inputs, biases and outputs of
//! [`Weights`] (2 bytes each), then its direct weights (4 bytes each). Versions 1 (one stage) and 2 (staged) have only
//! the width (4 bytes) for a header. A network is written in the oldest version that can hold it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use damier_board::Variant;
use damier_system::file::{read_limited, write_whole};
use damier_system::sealed::{Format, SealError};

use super::header::Header;
use super::inputs::{DIRECT, FEATURES, OUTPUTS, stages};
use super::{BLOCK, MAX_INPUT_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_WIDTH, Network, Weights};

const FORMAT: Format = Format { name: "network", magic: *b"DMR-NET\n", version: 3 };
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
    #[error("this damier cannot use a network with {0:?}")]
    Header(String),
    #[error("the network is for {found} draughts, not {wanted}")]
    Variant { found: Variant, wanted: Variant },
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

    fn decode(header: Header, mut rest: &[u8]) -> Result<Self, NetworkError> {
        let Header { variant, width, staged, calibration } = header;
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
        Ok(Self { variant, calibration, width, staged, inputs, biases, outputs, direct: direct.as_chunks().0.to_vec() })
    }

    fn encode(&self, header: &[u8]) -> Vec<u8> {
        let rows = self.inputs.iter().chain(&self.biases).chain(&self.outputs).flat_map(|weight| weight.to_le_bytes());
        let direct = self.direct.iter().flatten().flat_map(|weight| weight.to_le_bytes());
        header.iter().copied().chain(rows).chain(direct).collect()
    }
}

impl Network {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let opened = FORMAT.open(bytes)?;
        let (header, rest) = if opened.version == FORMAT.version {
            Header::read(opened.contents)?
        } else {
            let (width, rest) = opened.contents.split_first_chunk().ok_or(NetworkError::Shape)?;
            (Header::implied(u32::from_le_bytes(*width) as usize, opened.version == 2), rest)
        };
        Self::new(Weights::decode(header, rest)?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Weights { variant, width, staged, calibration, .. } = self.weights;
        let header = Header { variant, width, staged, calibration };
        if header != Header::implied(width, staged) {
            return FORMAT.seal(&self.weights.encode(header.to_string().as_bytes()));
        }
        let format = Format { version: if staged { 2 } else { 1 }, ..FORMAT };
        format.seal(&self.weights.encode(&(width as u32).to_le_bytes()))
    }

    /// An error names the file.
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        let load = || Self::from_bytes(&read_limited(path, MAX_FILE_BYTES)?);
        load().map_err(|cause| cause.in_file(path))
    }

    /// As [`load`](Self::load), but refuses another variant's network.
    pub fn load_for(path: &Path, variant: Variant) -> Result<Arc<Self>, NetworkError> {
        let network = Self::load(path)?;
        if !network.serves(variant) {
            return Err(NetworkError::Variant { found: network.variant(), wanted: variant }.in_file(path));
        }
        Ok(Arc::new(network))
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
