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
use crate::walk::TreeWalk;
pub use crate::walk::total;

/// The maximum depth of a count.
pub const MAX_DEPTH: u32 = 100;
/// The amounts that one count passes to its progress callback add up to this.
pub const PROGRESS_TOTAL: u64 = 1 << 32;
pub type OnProgress<'a> = &'a (dyn Fn(u64) + Sync);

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

/// A thread pool and a cache, which can be reused for any number of counts.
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

    /// The number of sequences of `depth` legal moves, ignoring draws. `progress` gets shares of [`PROGRESS_TOTAL`].
    pub fn count(&self, position: &Position, depth: u32, progress: OnProgress) -> Result<u64, PerftError> {
        let walk = self.walk(depth, progress)?;
        self.pool.install(|| walk.count_in_parallel(position, depth, PROGRESS_TOTAL))
    }

    /// The count below each first move. At depth 0 the list is empty.
    pub fn divide(
        &self,
        position: &Position,
        depth: u32,
        progress: OnProgress,
    ) -> Result<Vec<(Move, u64)>, PerftError> {
        let walk = self.walk(depth, progress)?;
        if depth == 0 { Ok(Vec::new()) } else { self.pool.install(|| walk.divide(position, depth, PROGRESS_TOTAL)) }
    }

    fn walk<'a>(&'a self, depth: u32, progress: OnProgress<'a>) -> Result<TreeWalk<'a>, PerftError> {
        check_depth(depth)?;
        Ok(TreeWalk { instructions: self.instructions, cache: self.cache.as_ref(), progress })
    }
}

/// As [`Perft::count`], on the calling thread and with no cache, for platforms that may not have threads.
pub fn count(position: &Position, depth: u32) -> Result<u64, PerftError> {
    check_depth(depth)?;
    TreeWalk { instructions: InstructionSet::best(), cache: None, progress: &|_| {} }
        .count_on_this_thread(position, depth)
}

fn check_depth(depth: u32) -> Result<(), PerftError> {
    if depth > MAX_DEPTH { Err(PerftError::TooDeep(depth)) } else { Ok(()) }
}
