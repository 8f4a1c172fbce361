//! One thread's cache of the network's outputs. It takes 256 KiB: at 1 MiB, its misses cost more than its hits save.

use damier_system::memory::prefetch;

use crate::Score;
use crate::network::{Evaluation, Uncertainty};

const SLOTS: usize = 1 << 15;

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(8))]
struct Entry {
    /// The upper half of the key.
    check: u32,
    score: i16,
    upside: u8,
    downside: u8,
}

pub(super) struct EvalCache(Box<[Entry; SLOTS]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.0[..]);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % SLOTS]);
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Evaluation> {
        let Entry { check, score, upside, downside } = self.0[key as usize % SLOTS];
        let evaluation = Evaluation { score: Score::new(score.into()), uncertainty: Uncertainty { upside, downside } };
        (check == (key >> 32) as u32).then_some(evaluation)
    }

    #[inline(always)]
    pub fn store(&mut self, key: u64, Evaluation { score, uncertainty: Uncertainty { upside, downside } }: Evaluation) {
        self.0[key as usize % SLOTS] =
            Entry { check: (key >> 32) as u32, score: score.hundredths() as i16, upside, downside };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_evaluation_is_found_only_by_its_own_key() {
        let (mut cache, key) = (EvalCache::new(), 7 << 40 | 5);
        let stored = Evaluation { score: Score::new(-120), uncertainty: Uncertainty::TYPICAL };
        cache.store(key, stored);
        assert_eq!([key, key ^ 1 << 50, key + 1].map(|key| cache.probe(key)), [Some(stored), None, None]);
    }
}
