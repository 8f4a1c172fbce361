//! Network files. Inside the envelope, all little-endian: a [`Header`], the inputs and biases of [`Weights`] (2 bytes
//! each), its head, any heads for contempt, and the patterns' weights (1 byte each). A head is its outputs (2 bytes each)
//! and its direct weights (4 bytes each). Versions 1 (one stage) and 2 (staged) have only the width (4 bytes) for a
//! header. A network is written in the oldest version that can hold it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use damier_board::Variant;
use damier_system::file::{read_limited, write_whole};
use damier_system::sealed::{Format, SealError};

use super::header::Header;
use super::inputs::{DIRECT, FEATURES, OUTPUTS, stages};
use super::{BLOCK, Head, MAX_INPUT_WEIGHT, MAX_WIDTH, Network, Patterns, Weights};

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

impl Weights {
    pub fn check_width(width: usize) -> Result<(), NetworkError> {
        let fits = width.is_multiple_of(BLOCK) && (BLOCK..=MAX_WIDTH).contains(&width);
        if fits { Ok(()) } else { Err(NetworkError::Width(width)) }
    }

    pub(super) fn check(&self) -> Result<(), NetworkError> {
        Self::check_width(self.width)?;
        let units = stages(self.staged) * self.width;
        if [self.inputs.len(), self.biases.len()] != [FEATURES * units, units]
            || !self.heads().all(|head| head.has_width(self.width))
        {
            return Err(NetworkError::Shape);
        }
        let is_in_range = |weight: &i16| (-MAX_INPUT_WEIGHT..=MAX_INPUT_WEIGHT).contains(weight);
        let fits = self.inputs.iter().chain(&self.biases).all(is_in_range) && self.heads().all(Head::is_in_range);
        if fits { Ok(()) } else { Err(NetworkError::Range) }
    }

    fn heads(&self) -> impl Iterator<Item = &Head> {
        std::iter::once(&self.head).chain(self.contempt.iter().flatten())
    }

    fn decode(header: Header, mut rest: &[u8]) -> Result<Self, NetworkError> {
        let Header { variant, width, staged, calibration, has_patterns, has_contempt } = header;
        Self::check_width(width)?;
        let inputs = take(&mut rest, stages(staged) * FEATURES * width, i16::from_le_bytes)?;
        let biases = take(&mut rest, stages(staged) * width, i16::from_le_bytes)?;
        let mut next_head = || {
            let outputs = take(&mut rest, 2 * OUTPUTS * width, i16::from_le_bytes)?;
            let direct = take(&mut rest, DIRECT * OUTPUTS, i32::from_le_bytes)?.as_chunks().0.to_vec();
            Ok::<_, NetworkError>(Head { outputs, direct })
        };
        let head = next_head()?;
        let contempt = if has_contempt { Some([next_head()?, next_head()?]) } else { None };
        let mut patterns = has_patterns.then(Patterns::zeros);
        let tables = patterns.as_mut().map_or(&mut [][..], |patterns| bytemuck::bytes_of_mut(&mut *patterns.0));
        if tables.len() != rest.len() {
            return Err(NetworkError::Shape);
        }
        tables.copy_from_slice(rest);
        Ok(Self { variant, calibration, width, staged, inputs, biases, head, patterns, contempt })
    }

    fn encode(&self, header: &[u8]) -> Vec<u8> {
        let mut bytes = header.to_vec();
        bytes.extend(self.inputs.iter().chain(&self.biases).flat_map(|weight| weight.to_le_bytes()));
        for head in self.heads() {
            bytes.extend(head.outputs.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.direct.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes.extend(self.patterns.as_ref().map_or(&[][..], |patterns| bytemuck::bytes_of(&*patterns.0)));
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
            (Header::implied(u32::from_le_bytes(*width) as usize, opened.version == 2), rest)
        };
        Self::new(Weights::decode(header, rest)?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let header @ Header { width, staged, .. } = Header::of(&self.weights);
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
