//! The transposition table. An entry is one atomic word, so threads share it with no lock and no torn entry.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use damier_board::{Move, Ruleset};
use damier_system::memory::{SharedWords, prefetch};

use crate::Score;
use crate::search::Depth;

const BUCKET_SIZE: usize = 4;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// A move in 12 bits: its origin and target, mixed with a hash of the captured pieces. Rarely, two legal moves share a
/// value, or a capture has that of [`NONE`](Self::NONE); that only affects move ordering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TtMove(u16);

impl TtMove {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of<R: Ruleset>(mv: Move) -> Self {
        let victims = R::victims(mv).bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 52;
        Self((mv.origin().index() << 6 | mv.target().index()) as u16 ^ victims as u16)
    }
}

/// From the lowest bit: score 16, move 12, depth 7, bound 2, generation 4, and 23 bits of the key. All zero is no
/// entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TtEntry(u64);

impl TtEntry {
    const CHECK_SHIFT: u32 = 41;
    const GENERATIONS: u64 = 16;

    /// The score, with a win or loss counted from the root.
    #[inline(always)]
    pub fn score(self, ply: usize) -> Score {
        Score::new(i32::from(self.0 as i16)).shifted_by_plies(-(ply as i32))
    }

    #[inline(always)]
    pub fn tt_move(self) -> TtMove {
        TtMove((self.0 >> 16) as u16 & 0xFFF)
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
    fn relative_age(self, generation: u64) -> i32 {
        (generation.wrapping_sub(self.0 >> 37) % Self::GENERATIONS) as i32
    }

    #[inline(always)]
    fn matches(self, key: u64) -> bool {
        (self.0 ^ key) >> Self::CHECK_SHIFT == 0
    }
}

/// What is stored of a node's search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TtData {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub tt_move: TtMove,
}

#[derive(Debug)]
pub(crate) struct TranspositionTable {
    memory: SharedWords,
    generation: u64,
}

impl TranspositionTable {
    /// Hub sizes a table in entries of 16 bytes. Ours take 8, so the same memory holds twice as many.
    pub fn new(size_log2: u32) -> io::Result<Self> {
        let words = 2usize.checked_shl(size_log2).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Self { memory: SharedWords::zeroed(words)?, generation: 0 })
    }

    pub fn clear(&mut self) {
        self.memory.zero();
        self.generation = 0;
    }

    /// Starts a new generation, so that older entries are the first to be replaced.
    pub fn begin_search(&mut self) -> TtView<'_> {
        self.generation = (self.generation + 1) % TtEntry::GENERATIONS;
        TtView { buckets: self.memory.words().as_chunks().0, generation: self.generation }
    }
}

/// A borrowed view of the table, shared by one search's threads.
#[derive(Clone, Copy)]
pub(crate) struct TtView<'a> {
    buckets: &'a [[AtomicU64; BUCKET_SIZE]],
    generation: u64,
}

impl TtView<'_> {
    #[inline(always)]
    fn bucket(&self, key: u64) -> &[AtomicU64; BUCKET_SIZE] {
        &self.buckets[key as usize & (self.buckets.len() - 1)]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<TtEntry> {
        // No early exit: which slot matches is unpredictable, and conditional moves cost less than a wrong branch.
        let mut found = 0;
        for slot in self.bucket(key) {
            let entry = TtEntry(slot.load(Relaxed));
            found = std::hint::select_unpredictable(entry.matches(key), entry.0, found);
        }
        (found != 0).then_some(TtEntry(found))
    }

    /// Replaces the position's own entry, or else the one whose depth and age make it worth least. The position's own
    /// entry stays if it is from this search and much deeper, unless the new score is exact.
    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, data: TtData) {
        const KEPT_IF_DEEPER_BY: i32 = 4;
        let bucket = self.bucket(key);
        let mut lowest = i32::MAX;
        for (place, slot) in (0..).zip(bucket) {
            let entry = TtEntry(slot.load(Relaxed));
            let worth = entry.depth().plies() - 4 * entry.relative_age(self.generation);
            let worth = std::hint::select_unpredictable(entry.matches(key), -1000, worth);
            lowest = lowest.min(worth * BUCKET_SIZE as i32 + place);
        }
        let slot = &bucket[lowest as usize % BUCKET_SIZE];
        let old = TtEntry(slot.load(Relaxed));
        let mut tt_move = data.tt_move;
        if old.matches(key) {
            let is_current = old.relative_age(self.generation) == 0;
            if is_current && data.bound != Bound::Exact && old.depth() >= data.depth + KEPT_IF_DEEPER_BY {
                return;
            }
            if tt_move == TtMove::NONE {
                tt_move = old.tt_move();
            }
        }
        let word = u64::from(data.score.shifted_by_plies(ply as i32).hundredths() as u16)
            | u64::from(tt_move.0) << 16
            | (data.depth.plies().clamp(0, 0x7F) as u64) << 28
            | (data.bound as u64) << 35
            | self.generation << 37
            | key >> TtEntry::CHECK_SHIFT << TtEntry::CHECK_SHIFT;
        slot.store(word, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use damier_board::{NormalGame, Position};

    use super::*;

    fn data(score: Score, depth: i32) -> TtData {
        TtData {
            score,
            bound: Bound::Lower,
            depth: Depth::new(depth),
            tt_move: TtMove::of::<NormalGame>(Position::START.legal_moves()[0]),
        }
    }

    #[test]
    fn a_loss_keeps_its_distance_from_the_node() {
        let mut tt = TranspositionTable::new(10).unwrap();
        let (view, key) = (tt.begin_search(), Position::START.key().bits());
        let stored = data(-Score::win_in(9), 99);
        view.store(key, 6, stored);
        let entry = view.probe(key).unwrap();
        assert_eq!((entry.score(2), entry.depth().plies(), entry.tt_move()), (-Score::win_in(5), 99, stored.tt_move));
        assert!(entry.is_lower_bound() && !entry.is_upper_bound());
        assert_eq!(view.probe(key ^ 1 << 63), None);
        tt.clear();
        assert_eq!(tt.begin_search().probe(key), None);
    }

    #[test]
    fn a_full_bucket_drops_its_shallowest_entry() {
        let mut tt = TranspositionTable::new(10).unwrap();
        let view = tt.begin_search();
        for (check, depth) in [(1, 5), (2, 3), (3, 7), (4, 6), (5, 1)] {
            view.store(check << 50, 0, data(Score::DRAW, depth));
        }
        assert_eq!([1, 2, 3, 4, 5].map(|check| view.probe(check << 50).is_some()), [true, false, true, true, true]);
    }
}
