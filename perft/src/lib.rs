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

mod bulk;
mod cache;
pub mod suite;
mod walk;

use std::io;

use damier_board::{Move, Position};
use damier_system::cpu::Level;

use crate::cache::Cache;
use crate::walk::Walk;
pub use crate::walk::total;

/// The greatest depth that is counted.
pub const MOST_DEPTH: u32 = 100;
/// What the progress reports of one count add up to.
pub const WHOLE: u64 = 1 << 32;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub threads: usize,
    /// Zero for no cache.
    pub cache_bytes: usize,
    pub level: Level,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 1, cache_bytes: 0, level: Level::best() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PerftError {
    #[error("depth {0} is beyond the limit of {MOST_DEPTH}")]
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
    level: Level,
}

impl Perft {
    pub fn new(Settings { threads, cache_bytes, level }: Settings) -> Result<Self, PerftError> {
        let cache = (cache_bytes > 0).then(|| Cache::new(cache_bytes)).transpose();
        let cache = cache.map_err(|cause| PerftError::Memory(cache_bytes, cause))?;
        Ok(Self { pool: rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, cache, level })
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
        if depth > MOST_DEPTH {
            return Err(PerftError::TooDeep(depth));
        }
        Ok(Walk { level: self.level, cache: self.cache.as_ref(), advance })
    }
}
