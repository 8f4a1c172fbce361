//! Internal to the `damier` binary, with no stable interface: move counting.
//!
//! ```
//! use damier_board::Position;
//! use damier_perft::{Perft, Settings};
//!
//! let perft = Perft::new(Settings::default())?;
//! assert_eq!(perft.count(&Position::START, 6, &|_| {})?, 167_140);
//! # Ok::<(), damier_perft::PerftError>(())
//! ```

pub mod against;
mod bulk;
mod cache;
pub mod suite;
mod walk;

use std::io;

use damier_board::{Move, Position};
use damier_system::cpu::InstructionSet;

use crate::cache::Cache;
use crate::walk::Walk;
pub use crate::walk::total;

/// The greatest depth that is counted.
pub const MAX_DEPTH: u32 = 100;
/// What the progress reports of one count add up to.
pub const WHOLE: u64 = 1 << 32;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub threads: usize,
    /// Zero for no cache.
    pub cache_bytes: usize,
    pub instructions: InstructionSet,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 1, cache_bytes: 0, instructions: InstructionSet::best() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PerftError {
    #[error("depth {0} is beyond the limit of {MAX_DEPTH}")]
    TooDeep(u32),
    #[error("the count does not fit in 64 bits")]
    Overflow,
    #[error("cannot get {} MiB for the cache", .0 >> 20)]
    Memory(usize, #[source] io::Error),
    #[error("cannot start the threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// Threads and a cache, which serve any number of counts.
pub struct Perft {
    pool: rayon::ThreadPool,
    cache: Option<Cache>,
    instructions: InstructionSet,
}

impl Perft {
    pub fn new(Settings { threads, cache_bytes, instructions }: Settings) -> Result<Self, PerftError> {
        let cache = (cache_bytes > 0).then(|| Cache::new(cache_bytes)).transpose();
        let cache = cache.map_err(|cause| PerftError::Memory(cache_bytes, cause))?;
        Ok(Self { pool: rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, cache, instructions })
    }

    /// The number of sequences of `depth` legal moves, draws aside. `advance` is told each finished part of [`WHOLE`].
    pub fn count(&self, position: &Position, depth: u32, advance: &(dyn Fn(u64) + Sync)) -> Result<u64, PerftError> {
        let walk = self.walk(depth, advance)?;
        self.pool.install(|| walk.count_in_parallel(position, depth, WHOLE))
    }

    /// The same count for each first move. At depth 0 there is none.
    pub fn divide(
        &self,
        position: &Position,
        depth: u32,
        advance: &(dyn Fn(u64) + Sync),
    ) -> Result<Vec<(Move, u64)>, PerftError> {
        let walk = self.walk(depth, advance)?;
        if depth == 0 { Ok(Vec::new()) } else { self.pool.install(|| walk.divide(position, depth, WHOLE)) }
    }

    fn walk<'a>(&'a self, depth: u32, advance: &'a (dyn Fn(u64) + Sync)) -> Result<Walk<'a>, PerftError> {
        check_depth(depth)?;
        Ok(Walk { instructions: self.instructions, cache: self.cache.as_ref(), advance })
    }
}

/// As [`Perft::count`], on the calling thread and with no cache, for hosts that may have no other thread.
pub fn count(position: &Position, depth: u32) -> Result<u64, PerftError> {
    check_depth(depth)?;
    Walk { instructions: InstructionSet::best(), cache: None, advance: &|_| {} }.count_on_this_thread(position, depth)
}

fn check_depth(depth: u32) -> Result<(), PerftError> {
    if depth > MAX_DEPTH { Err(PerftError::TooDeep(depth)) } else { Ok(()) }
}
