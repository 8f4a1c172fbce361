//! The upper plies of a tree, which are split among threads and cached. The last plies go to the bulk counter.

use std::cell::RefCell;

use damier_board::{Move, Position};
use damier_system::cpu::InstructionSet;
use damier_system::with_cpu;
use rayon::prelude::*;

use crate::bulk::{self, BulkCounter};
use crate::cache::Cache;
use crate::{OnProgress, PROGRESS_TOTAL, PerftError};

/// A shallower tree is faster to count again than to look up.
const MIN_CACHED_DEPTH: u32 = 3;
/// A shallower tree is not worth handing to another thread.
const MIN_SPLIT_DEPTH: u32 = 5;
/// Subtrees differ widely in size, so it takes many to keep every thread busy to the end.
const TASKS_PER_THREAD: u64 = 1024;

thread_local! {
    static COUNTER: RefCell<BulkCounter> = RefCell::new(BulkCounter::new());
}

pub struct TreeWalk<'a> {
    pub instructions: InstructionSet,
    pub cache: Option<&'a Cache>,
    pub progress: OnProgress<'a>,
}

impl TreeWalk<'_> {
    /// The leaves below each legal move. This subtree accounts for `share` of the progress.
    pub fn divide(&self, position: &Position, depth: u32, share: u64) -> Result<Vec<(Move, u64)>, PerftError> {
        let moves = position.legal_moves();
        let each = share.checked_div(moves.len() as u64).unwrap_or(0);
        (self.progress)(share - each * moves.len() as u64);
        let count = |&mv: &Move| Ok((mv, self.count_in_parallel(&position.play_unchecked(mv), depth - 1, each)?));
        moves.par_iter().with_max_len(1).map(count).collect()
    }

    pub fn count_in_parallel(&self, position: &Position, depth: u32, share: u64) -> Result<u64, PerftError> {
        let is_small = depth < MIN_SPLIT_DEPTH
            || share * TASKS_PER_THREAD * (rayon::current_num_threads() as u64) < PROGRESS_TOTAL;
        let count = if is_small {
            self.count_on_this_thread(position, depth)?
        } else if let Some(count) = self.cache.and_then(|cache| cache.get(position, depth)) {
            count
        } else {
            let count = total(&self.divide(position, depth, share)?)?;
            self.cache.inspect(|cache| cache.put(position, depth, count));
            return Ok(count);
        };
        (self.progress)(share);
        Ok(count)
    }

    pub fn count_on_this_thread(&self, position: &Position, depth: u32) -> Result<u64, PerftError> {
        COUNTER.with_borrow_mut(|counter| self.count(counter, position, depth))
    }

    fn count(&self, counter: &mut BulkCounter, position: &Position, depth: u32) -> Result<u64, PerftError> {
        let Some(cache) = self.cache.filter(|_| depth >= MIN_CACHED_DEPTH) else {
            return self.count_uncached(counter, position, depth);
        };
        if let Some(count) = cache.get(position, depth) {
            return Ok(count);
        }
        let count = self.count_uncached(counter, position, depth)?;
        cache.put(position, depth, count);
        Ok(count)
    }

    fn count_uncached(&self, counter: &mut BulkCounter, position: &Position, depth: u32) -> Result<u64, PerftError> {
        if depth <= if self.cache.is_some() { MIN_CACHED_DEPTH } else { bulk::MAX_PLIES } {
            return Ok(with_cpu!(self.instructions, |cpu| counter.count(cpu, position, depth)));
        }
        let moves = position.legal_moves();
        let mut children = moves.iter().map(|&mv| position.play_unchecked(mv));
        if let Some(cache) = self.cache {
            children.clone().for_each(|child| cache.prefetch(&child, depth - 1));
        }
        children.try_fold(0, |sum, child| add(sum, self.count(counter, &child, depth - 1)?))
    }
}

/// The sum of the counts that [`Perft::divide`](crate::Perft::divide) returns.
pub fn total(counts: &[(Move, u64)]) -> Result<u64, PerftError> {
    counts.iter().try_fold(0, |sum, &(_, count)| add(sum, count))
}

fn add(sum: u64, count: u64) -> Result<u64, PerftError> {
    sum.checked_add(count).ok_or(PerftError::Overflow)
}
