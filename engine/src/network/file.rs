//! Network files. The checksummed envelope of [`damier_system::sealed`] holds these parts, all little-endian:
//!
//! 1. A [`Header`] of text. Formats 1 (flat, one layer stack) and 2 (flat, staged) have only the width (4 bytes) here.
//!    They are read, but no longer written.
//! 2. The body. A flat one is its input weights and its biases (2 bytes each). A deep one is its three weight matrices
//!    (2 bytes each), and then its residuals' quantisation steps and quantised values (1 byte each).
//! 3. The head: its output weights (2 bytes each) and its direct weights (4 bytes each).
//! 4. If the header says so, the two heads of the uncertainty, in the same form.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use damier_board::Variant;
use damier_system::file::{read_limited, write_whole};
use damier_system::sealed::{Format, SealError};

use super::deep::{self, Deep, Residuals};
use super::flat::Flat;
use super::header::{ExtraHeads, Header};
use super::inputs::{DIRECT_INPUTS, FEATURES, OUTPUT_BUCKETS, stack_count};
use super::{BLOCK, Body, Head, MAX_WIDTH, Network, Weights};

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
    #[error("the number of weights does not fit the shape")]
    Shape,
    #[error("a weight is so large that sums would overflow")]
    Range,
    #[error("this damier cannot use a network with {0:?}")]
    Header(String),
    #[error("the network is for {found} draughts, not {wanted}")]
    Variant { found: Variant, wanted: Variant },
}

/// The CRC-32 and the length of a whole network file. Self-play files and checkpoints use it to identify their network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileChecksum {
    pub crc: u32,
    pub length: u64,
}

impl FileChecksum {
    fn of(file: &[u8]) -> Self {
        Self { crc: crc32fast::hash(file), length: file.len() as u64 }
    }
}

impl Weights {
    fn decode(header: Header, mut rest: &[u8]) -> Result<Self, NetworkError> {
        let Header { variant, width, staged, is_deep, calibration, extra_heads } = header;
        Self::check_width(width)?;
        let body = if is_deep {
            let values = take(&mut rest, deep::lengths(width).iter().sum(), i16::from_le_bytes)?;
            let steps = take(&mut rest, Residuals::COUNT, u8::from_le_bytes)?;
            let counts = take(&mut rest, Residuals::rows_for(&steps) * width, i8::from_le_bytes)?;
            Body::Deep(Deep { width, values, residuals: Residuals { steps, counts } })
        } else {
            let inputs = take(&mut rest, stack_count(staged) * FEATURES * width, i16::from_le_bytes)?;
            let biases = take(&mut rest, stack_count(staged) * width, i16::from_le_bytes)?;
            Body::Flat(Flat { width, staged, inputs, biases })
        };
        let mut next_head = || {
            let output_weights = take(&mut rest, OUTPUT_BUCKETS * body.units(), i16::from_le_bytes)?;
            let direct = take(&mut rest, DIRECT_INPUTS * OUTPUT_BUCKETS, i32::from_le_bytes)?.as_chunks().0.to_vec();
            Ok::<_, NetworkError>(Head { output_weights, direct })
        };
        let head = next_head()?;
        let extra = if extra_heads.is_some() { Some([next_head()?, next_head()?]) } else { None };
        let uncertainty = extra.filter(|_| extra_heads == Some(ExtraHeads::Uncertainty));
        if rest.is_empty() {
            Ok(Self { variant, calibration, body, head, uncertainty })
        } else {
            Err(NetworkError::Shape)
        }
    }

    fn encode(&self) -> Vec<u8> {
        let mut bytes = Header::of(self).to_string().into_bytes();
        match &self.body {
            Body::Flat(flat) => {
                bytes.extend(flat.inputs.iter().chain(&flat.biases).flat_map(|weight| weight.to_le_bytes()));
            }
            Body::Deep(Deep { values, residuals, .. }) => {
                bytes.extend(values.iter().flat_map(|weight| weight.to_le_bytes()));
                bytes.extend(residuals.steps.iter().chain(bytemuck::cast_slice(&residuals.counts)));
            }
        }
        for head in self.heads() {
            bytes.extend(head.output_weights.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.direct.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes
    }
}

fn take<T, const BYTES: usize>(
    bytes: &mut &[u8],
    count: usize,
    decode: impl Fn([u8; BYTES]) -> T,
) -> Result<Vec<T>, NetworkError> {
    let taken = bytes.split_off(..count * BYTES).ok_or(NetworkError::Shape)?;
    Ok(taken.as_chunks().0.iter().copied().map(decode).collect())
}

impl Network {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let opened = FORMAT.open(bytes)?;
        let (header, rest) = if opened.version == FORMAT.version {
            Header::read(opened.contents)?
        } else {
            let (width, rest) = opened.contents.split_first_chunk().ok_or(NetworkError::Shape)?;
            (Header::with_defaults(u32::from_le_bytes(*width) as usize, opened.version == 2), rest)
        };
        Ok(Self { source: Some(FileChecksum::of(bytes)), ..Self::new(Weights::decode(header, rest)?)? })
    }

    /// The checksum of the file that the network was read from, or else of the file that it would be written as. The
    /// two differ for a file in an older layout, and a stored run must still recognise that file.
    pub fn checksum(&self) -> FileChecksum {
        self.source.unwrap_or_else(|| FileChecksum::of(&self.to_bytes()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(&self.weights.encode())
    }

    /// Reads a network file. An error includes the path.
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
