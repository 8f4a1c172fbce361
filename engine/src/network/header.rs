//! The text header of a network file: lines of a key and a value, ended by an empty line. A new architecture adds a
//! key, so existing files stay valid, and a release that does not know the key refuses the file.

use std::fmt;
use std::str::FromStr;

use damier_board::Variant;

use super::inputs::{LAYER_STACKS, stack_count};
use super::{Body, Calibration, NetworkError, Weights};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub variant: Variant,
    pub width: usize,
    pub staged: bool,
    pub is_deep: bool,
    pub calibration: Calibration,
    pub extra_heads: Option<ExtraHeads>,
}

/// What the two heads are for that follow the network's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ExtraHeads {
    Uncertainty,
    /// Only earlier releases wrote these, and reading skips them.
    Contempt,
}

impl Header {
    const MAX_BYTES: usize = 4096;

    /// The header of a flat network whose file states nothing else, as in formats 1 and 2.
    pub fn with_defaults(width: usize, staged: bool) -> Self {
        Self {
            variant: Variant::Normal,
            width,
            staged,
            calibration: Calibration::DEFAULT_IN_OLD_FILES,
            is_deep: false,
            extra_heads: None,
        }
    }

    pub fn of(weights: &Weights) -> Self {
        let Weights { variant, calibration, ref body, .. } = *weights;
        let (staged, is_deep) = match body {
            Body::Flat(flat) => (flat.staged, false),
            Body::Deep(_) => (true, true),
        };
        let extra_heads = weights.uncertainty.as_ref().map(|_| ExtraHeads::Uncertainty);
        Self { variant, width: body.width(), staged, is_deep, calibration, extra_heads }
    }

    /// Parses the header at the start of `contents`, and returns it with the bytes that follow it.
    pub fn read(contents: &[u8]) -> Result<(Self, &[u8]), NetworkError> {
        let end = contents.windows(2).take(Self::MAX_BYTES).position(|pair| pair == b"\n\n");
        let (text, rest) = contents.split_at(end.ok_or(NetworkError::Shape)?);
        let mut header = Self::with_defaults(0, false);
        for line in String::from_utf8_lossy(text).lines() {
            header.read_line(line).ok_or_else(|| NetworkError::Header(line.to_owned()))?;
        }
        Ok((header, &rest[2..]))
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        let (name, value) = line.split_once(' ')?;
        match name {
            "variant" => self.variant = Variant::from_str(value).ok()?.plays_like(),
            "width" => self.width = value.parse().ok()?,
            "stages" => self.staged = value.parse().ok().filter(|count| [1, LAYER_STACKS].contains(count))? > 1,
            "calibration-per-man" => self.calibration.per_man = value.parse().ok()?,
            "calibration-per-piece" => self.calibration.per_piece = value.parse().ok()?,
            "windows" if value == "4x4" => self.is_deep = true,
            "uncertainty" if value == "heads" => self.extra_heads = Some(ExtraHeads::Uncertainty),
            "contempt" if value == "heads" => self.extra_heads = Some(ExtraHeads::Contempt),
            _ => return None,
        }
        self.calibration.is_valid().then_some(())
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Calibration { per_man, per_piece } = self.calibration;
        writeln!(f, "variant {}\nwidth {}\nstages {}", self.variant, self.width, stack_count(self.staged))?;
        writeln!(f, "calibration-per-man {per_man}\ncalibration-per-piece {per_piece}")?;
        if self.is_deep {
            writeln!(f, "windows 4x4")?;
        }
        if self.extra_heads == Some(ExtraHeads::Uncertainty) {
            writeln!(f, "uncertainty heads")?;
        }
        writeln!(f)
    }
}
