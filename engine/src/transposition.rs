//! The transposition table. An entry is one atomic word, so threads share it with no lock and no torn entry.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use damier_board::{Move, Ruleset};
use damier_system::memory::{SharedWords, prefetch};

use crate::Score;
use crate::search::Depth;

const BUCKET: usize = 4;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// Twelve bits that pick a move out of a position's list. No move has the value 0 unless its victims happen to fold
/// to it, and two moves rarely share one; either only costs a hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveHint(u16);

impl MoveHint {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of<R: Ruleset>(mv: Move) -> Self {
        let victims = R::victims(mv).bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 52;
        Self((mv.origin().index() << 6 | mv.target().index()) as u16 ^ victims as u16)
    }
}

/// From the lowest bit: score 16, move 12, depth 7, bound 2, age 4, and 23 bits of the key. All zero is no entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry(u64);

impl Entry {
    const CHECK_SHIFT: u32 = 41;
    const AGES: u64 = 16;

    /// The score, with a win or loss counted from the root.
    #[inline(always)]
    pub fn score(self, ply: usize) -> Score {
        Score::new(i32::from(self.0 as i16)).seen_later(-(ply as i32))
    }

    #[inline(always)]
    pub fn hint(self) -> MoveHint {
        MoveHint((self.0 >> 16) as u16 & 0xFFF)
    }

    #[inline(always)]
    pub fn depth(self) -> Depth {
        Depth::new((self.0 >> 28) as i32 & 0x7F)
    }

    /// Whether the true score is the stored one or more.
    #[inline(always)]
    pub fn is_lower_bound(self) -> bool {
        self.0 >> 35 & Bound::Lower as u64 != 0
    }

    #[inline(always)]
    pub fn is_upper_bound(self) -> bool {
        self.0 >> 35 & Bound::Upper as u64 != 0
    }

    #[inline(always)]
    fn searches_ago(self, age: u64) -> i32 {
        (age.wrapping_sub(self.0 >> 37) % Self::AGES) as i32
    }

    #[inline(always)]
    fn is_for(self, key: u64) -> bool {
        (self.0 ^ key) >> Self::CHECK_SHIFT == 0
    }
}

/// A search's result at one node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finding {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub hint: MoveHint,
}

#[derive(Debug)]
pub(crate) struct Table {
    memory: SharedWords,
    age: u64,
}

impl Table {
    /// Hub sizes a table in entries of 16 bytes. Ours take 8, so the same memory holds twice as many.
    pub fn new(size_log2: u32) -> io::Result<Self> {
        let words = 2usize.checked_shl(size_log2).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Self { memory: SharedWords::zeroed(words)?, age: 0 })
    }

    pub fn clear(&mut self) {
        self.memory.zero();
        self.age = 0;
    }

    /// Makes the entries so far the first to be replaced.
    pub fn begin_search(&mut self) -> TableView<'_> {
        self.age = (self.age + 1) % Entry::AGES;
        TableView { buckets: self.memory.words().as_chunks().0, age: self.age }
    }
}

/// The table as the threads of one search hold it.
#[derive(Clone, Copy)]
pub(crate) struct TableView<'a> {
    buckets: &'a [[AtomicU64; BUCKET]],
    age: u64,
}

impl TableView<'_> {
    #[inline(always)]
    fn bucket(&self, key: u64) -> &[AtomicU64; BUCKET] {
        &self.buckets[key as usize & (self.buckets.len() - 1)]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        // No early exit: which slot matches is unpredictable, and conditional moves cost less than a wrong branch.
        let mut found = 0;
        for slot in self.bucket(key) {
            let entry = Entry(slot.load(Relaxed));
            found = std::hint::select_unpredictable(entry.is_for(key), entry.0, found);
        }
        (found != 0).then_some(Entry(found))
    }

    /// Replaces the position's own entry, or else the one whose depth and age make it worth least.
    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, finding: Finding) {
        const KEPT_IF_DEEPER_BY: i32 = 4;
        let bucket = self.bucket(key);
        let mut least = i32::MAX;
        for (place, slot) in (0..).zip(bucket) {
            let entry = Entry(slot.load(Relaxed));
            let worth = entry.depth().plies() - 4 * entry.searches_ago(self.age);
            let worth = std::hint::select_unpredictable(entry.is_for(key), -1000, worth);
            least = least.min(worth * BUCKET as i32 + place);
        }
        let slot = &bucket[least as usize % BUCKET];
        let old = Entry(slot.load(Relaxed));
        let mut hint = finding.hint;
        if old.is_for(key) {
            let is_current = old.searches_ago(self.age) == 0;
            if is_current && finding.bound != Bound::Exact && old.depth() >= finding.depth + KEPT_IF_DEEPER_BY {
                return;
            }
            if hint == MoveHint::NONE {
                hint = old.hint();
            }
        }
        let word = u64::from(finding.score.seen_later(ply as i32).hundredths() as u16)
            | u64::from(hint.0) << 16
            | (finding.depth.plies().clamp(0, 0x7F) as u64) << 28
            | (finding.bound as u64) << 35
            | self.age << 37
            | key >> Entry::CHECK_SHIFT << Entry::CHECK_SHIFT;
        slot.store(word, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use damier_board::{NormalGame, Position};

    use super::*;

    fn finding(score: Score, depth: i32) -> Finding {
        Finding {
            score,
            bound: Bound::Lower,
            depth: Depth::new(depth),
            hint: MoveHint::of::<NormalGame>(Position::START.legal_moves()[0]),
        }
    }

    #[test]
    fn a_loss_keeps_its_distance_from_the_node() {
        let mut table = Table::new(10).unwrap();
        let (view, key) = (table.begin_search(), Position::START.key().bits());
        let stored = finding(-Score::win_in(9), 99);
        view.store(key, 6, stored);
        let entry = view.probe(key).unwrap();
        assert_eq!((entry.score(2), entry.depth().plies(), entry.hint()), (-Score::win_in(5), 99, stored.hint));
        assert!(entry.is_lower_bound() && !entry.is_upper_bound());
        assert_eq!(view.probe(key ^ 1 << 63), None);
        table.clear();
        assert_eq!(table.begin_search().probe(key), None);
    }

    #[test]
    fn a_full_bucket_drops_its_shallowest_entry() {
        let mut table = Table::new(10).unwrap();
        let view = table.begin_search();
        for (check, depth) in [(1, 5), (2, 3), (3, 7), (4, 6), (5, 1)] {
            view.store(check << 50, 0, finding(Score::DRAW, depth));
        }
        assert_eq!([1, 2, 3, 4, 5].map(|check| view.probe(check << 50).is_some()), [true, false, true, true, true]);
    }
}
