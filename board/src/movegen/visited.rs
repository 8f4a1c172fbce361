//! A hash set of the states that capture generation has visited.
//!
//! With eight directions, many victims can be taken in billions of orders, which pass through far fewer states.

use crate::{Bitboard, Move, Square};

/// Two squares and a set of victims, packed without loss. The set is never empty, so 0 can mark an empty slot.
#[derive(Clone, Copy)]
pub(crate) struct CaptureState(u64);

impl CaptureState {
    #[inline(always)]
    pub fn new(first: Square, second: Square, victims: Bitboard) -> Self {
        Self(Move::with_any_victims(first, second, victims).bits())
    }

    #[inline(always)]
    fn slot(self, slots: usize) -> usize {
        ((((self.0 ^ self.0 >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) * slots as u64) >> 32) as usize
    }
}

/// A lossy set: it may forget a state, but never reports one that was not inserted.
#[derive(Default)]
pub(crate) struct VisitedSet {
    slots: Vec<u64>,
    inserted: usize,
}

impl VisitedSet {
    /// The first states are not stored. A capture in a real game needs fewer than this, and so allocates nothing.
    const IGNORED: usize = 1024;
    /// The table stops growing at this many slots, which take 32 MiB.
    const MAX_SLOTS: usize = 1 << 22;

    #[inline(always)]
    pub fn contains(&self, state: CaptureState) -> bool {
        self.slots.get(state.slot(self.slots.len())) == Some(&state.0)
    }

    #[inline(always)]
    pub fn insert(&mut self, state: CaptureState) {
        self.inserted = self.inserted.saturating_add(1);
        if self.inserted < Self::IGNORED {
            return;
        }
        if self.inserted >= self.slots.len() && self.slots.len() < Self::MAX_SLOTS {
            self.slots = vec![0; 8 * self.inserted];
        }
        let slot = state.slot(self.slots.len());
        self.slots[slot] = state.0;
    }

    /// Whether the stage is met for the first time.
    #[inline(always)]
    pub fn enter(&mut self, state: CaptureState) -> bool {
        let is_new = !self.contains(state);
        if is_new {
            self.insert(state);
        }
        is_new
    }
}
