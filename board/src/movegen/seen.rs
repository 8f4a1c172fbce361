//! A memory of the states that a search for captures has been through.
//!
//! In eight directions, a crowd of victims can be taken in billions of orders, which pass through far fewer states.

use crate::{Bitboard, Move, Square};

/// Two squares and a set of victims, packed exactly. It is never 0, as its set is never empty.
#[derive(Clone, Copy)]
pub(crate) struct Stage(u64);

impl Stage {
    #[inline(always)]
    pub fn new(first: Square, second: Square, victims: Bitboard) -> Self {
        Self(Move::with_any_victims(first, second, victims).bits())
    }

    #[inline(always)]
    fn slot(self, slots: usize) -> usize {
        ((((self.0 ^ self.0 >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) * slots as u64) >> 32) as usize
    }
}

/// It may forget a stage, but never claims one that it was not given.
#[derive(Default)]
pub(crate) struct Seen {
    slots: Vec<u64>,
    given: usize,
}

impl Seen {
    /// A capture in a real game is done with before this many stages, and so allocates nothing.
    const IGNORED: usize = 1024;
    /// 32 MiB.
    const MAX_SLOTS: usize = 1 << 22;

    #[inline(always)]
    pub fn contains(&self, stage: Stage) -> bool {
        self.slots.get(stage.slot(self.slots.len())) == Some(&stage.0)
    }

    #[inline(always)]
    pub fn insert(&mut self, stage: Stage) {
        self.given = self.given.saturating_add(1);
        if self.given < Self::IGNORED {
            return;
        }
        if self.given >= self.slots.len() && self.slots.len() < Self::MAX_SLOTS {
            self.slots = vec![0; 8 * self.given];
        }
        let slot = stage.slot(self.slots.len());
        self.slots[slot] = stage.0;
    }

    /// Whether the stage is met for the first time.
    #[inline(always)]
    pub fn enter(&mut self, stage: Stage) -> bool {
        let is_new = !self.contains(stage);
        if is_new {
            self.insert(stage);
        }
        is_new
    }
}
