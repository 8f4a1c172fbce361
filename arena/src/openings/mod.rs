//! The positions that games start from.

mod file;
mod generated;
mod material;

use std::path::Path;

use damier_board::Position;
pub use generated::{ballots, varied};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::MatchError;

/// The openings of a match, in the order in which they are played.
#[derive(Clone, Debug)]
pub enum Openings {
    Varied {
        seed: u64,
    },
    /// Never empty. It is played round and round.
    Listed(Vec<Position>),
}

impl Openings {
    /// `source` is `varied`, `ballots`, `start` or a file. A PDN game gives its position after at most `plies` plies.
    pub fn load(source: &Path, seed: u64, plies: Option<usize>) -> Result<Self, MatchError> {
        Ok(match source.to_str() {
            Some("varied") => Self::Varied { seed },
            Some("ballots") => Self::Listed(ballots()),
            Some("start") => Self::Listed(vec![Position::START]),
            _ => Self::Listed(file::read(source, plies)?),
        })
    }

    pub fn shuffle(&mut self, seed: u64) {
        if let Self::Listed(positions) = self {
            // Written out, since the order must not change with a release of `rand`.
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            for last in (1..positions.len()).rev() {
                positions.swap(last, random.next_u32() as usize % (last + 1));
            }
        }
    }

    pub(crate) fn get(&self, index: u64) -> Position {
        match self {
            Self::Varied { seed } => varied(*seed, index),
            Self::Listed(positions) => positions[(index % positions.len() as u64) as usize],
        }
    }

    /// How many there are before the first comes again.
    pub fn count(&self) -> Option<u64> {
        if let Self::Listed(positions) = self { Some(positions.len() as u64) } else { None }
    }

    /// Tells one set from another, whatever its file is called.
    pub(crate) fn signature(&self) -> String {
        match self {
            Self::Varied { seed } => format!("varied, seed {seed}"),
            Self::Listed(positions) => {
                let letters: String = positions.iter().map(Position::to_hub).collect();
                format!("list of {}, checksum {:08x}", positions.len(), crc32fast::hash(letters.as_bytes()))
            }
        }
    }
}
