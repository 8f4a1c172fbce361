//! One thread's memory of recent results at the horizon. They are too cheap to be worth a trip to the transposition
//! table, so this table is small enough to stay in the processor's cache.

use super::node::Window;
use crate::Score;

const SLOTS: usize = 1 << 13;

/// The score is known to lie within `low..=high`.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(8))]
struct Leaf {
    check: u32,
    low: i16,
    high: i16,
}

impl Leaf {
    const UNKNOWN: Self = Self { check: 0, low: i16::MIN, high: i16::MAX };
}

pub(super) struct Leaves(Box<[Leaf; SLOTS]>);

impl Leaves {
    pub fn new() -> Self {
        let mut leaves = Self(bytemuck::zeroed_box());
        leaves.clear();
        leaves
    }

    pub fn clear(&mut self) {
        self.0.fill(Leaf::UNKNOWN);
    }

    /// A bound outside the window, if one is known.
    #[inline(always)]
    #[expect(clippy::needless_bitwise_bool, reason = "one branch, as none of the three could be predicted")]
    pub fn probe(&self, key: u64, window: Window) -> Option<Score> {
        let leaf = self.0[key as usize % SLOTS];
        let (low, high) = (Score::new(leaf.low.into()), Score::new(leaf.high.into()));
        let settles = (leaf.check == (key >> 32) as u32) & ((low >= window.beta) | (high <= window.alpha));
        settles.then_some(if low >= window.beta { low } else { high })
    }

    /// Wins and losses are left out, as they count plies from the root.
    #[inline(always)]
    pub fn store(&mut self, key: u64, window: Window, score: Score) {
        if !score.is_decisive() {
            self.0[key as usize % SLOTS] = Leaf {
                check: (key >> 32) as u32,
                low: if score > window.alpha { score.hundredths() as i16 } else { i16::MIN },
                high: if score < window.beta { score.hundredths() as i16 } else { i16::MAX },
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
            let mut leaves = Leaves::new();
            leaves.store(key, window, score);
            assert_eq!(leaves.probe(key ^ 1 << 50, window), None);
            [19, 20].map(|alpha| leaves.probe(key, above(alpha)).map(Score::hundredths))
        };
        assert_eq!(answers(above(0), Score::new(20)), [Some(20), None]);
        assert_eq!(answers(above(50), Score::new(20)), [None, Some(20)]);
        assert_eq!(answers(Window::FULL, Score::new(20)), [Some(20), Some(20)]);
        assert_eq!(answers(above(0), Score::win_in(3)), [None, None]);
    }
}
