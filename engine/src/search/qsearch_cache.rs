//! One thread's cache of qsearch results. They are too cheap to be worth a slow access to the transposition table, so
//! this cache is small enough (64 KiB) to stay in the CPU's cache. At 1 MiB the search is no faster.

use damier_system::memory::prefetch;

use super::node::Window;
use crate::Score;

const SLOTS: usize = 1 << 13;

/// The upper half of a key, and what its search found: the score is known to lie within `lower..=upper`.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(8))]
struct Bounds {
    check: u32,
    lower: i16,
    upper: i16,
}

impl Bounds {
    const UNKNOWN: Self = Self { check: 0, lower: i16::MIN, upper: i16::MAX };
}

pub(super) struct QsearchCache(Box<[Bounds; SLOTS]>);

impl QsearchCache {
    pub fn new() -> Self {
        let mut cache = Self(bytemuck::zeroed_box());
        cache.clear();
        cache
    }

    pub fn clear(&mut self) {
        self.0.fill(Bounds::UNKNOWN);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % SLOTS]);
    }

    /// A bound outside the window, if one is known.
    #[inline(always)]
    #[expect(clippy::needless_bitwise_bool, reason = "one branch, as none of the three could be predicted")]
    pub fn probe(&self, key: u64, window: Window) -> Option<Score> {
        let bounds = self.0[key as usize % SLOTS];
        let (lower, upper) = (Score::new(bounds.lower.into()), Score::new(bounds.upper.into()));
        let is_cutoff = (bounds.check == (key >> 32) as u32) & ((lower >= window.beta) | (upper <= window.alpha));
        is_cutoff.then_some(if lower >= window.beta { lower } else { upper })
    }

    /// Wins and losses are left out, as they count plies from the root.
    #[inline(always)]
    pub fn store(&mut self, key: u64, window: Window, score: Score) {
        if !score.is_decisive() {
            self.0[key as usize % SLOTS] = Bounds {
                check: (key >> 32) as u32,
                lower: if score > window.alpha { score.hundredths() as i16 } else { i16::MIN },
                upper: if score < window.beta { score.hundredths() as i16 } else { i16::MAX },
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_settles_only_the_windows_on_its_side() {
        let (key, above) = (7 << 40 | 5, |alpha| Window::above(Score::new(alpha)));
        let answers = |window: Window, score: Score| {
            let mut cache = QsearchCache::new();
            cache.store(key, window, score);
            assert_eq!(cache.probe(key ^ 1 << 50, window), None);
            [19, 20].map(|alpha| cache.probe(key, above(alpha)).map(Score::hundredths))
        };
        assert_eq!(answers(above(0), Score::new(20)), [Some(20), None]);
        assert_eq!(answers(above(50), Score::new(20)), [None, Some(20)]);
        assert_eq!(answers(Window::FULL, Score::new(20)), [Some(20), Some(20)]);
        assert_eq!(answers(above(0), Score::win_in(3)), [None, None]);
    }
}
