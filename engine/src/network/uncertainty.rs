//! How far a short search may move the network's score. The search sets its margins by this.

use super::inputs::OUTPUT_BUCKETS;
use super::{Head, LOGIT_SCALE, SCORE_PER_LOGIT};

/// In hundredths of a man, for the side to move. A search of a few plies seldom gains or loses more than this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uncertainty {
    /// Large when the side to move may have a shot.
    pub upside: u8,
    /// Large when its opponent may have one, or in zugzwang.
    pub downside: u8,
}

impl Uncertainty {
    /// Stands in where a network has no heads for it.
    pub const TYPICAL: Self = Self { upside: 50, downside: 25 };
    /// The margin that a head's output of 1.0 stands for.
    pub const PER_LOGIT: i32 = 4 * SCORE_PER_LOGIT;

    /// The same margins for the opponent.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { upside: self.downside, downside: self.upside }
    }

    #[inline(always)]
    pub(super) fn from_logits(upside: i64, downside: i64) -> Self {
        let margin = |logit: i64| (logit * i64::from(Self::PER_LOGIT) / i64::from(LOGIT_SCALE)).clamp(0, 255) as u8;
        Self { upside: margin(upside), downside: margin(downside) }
    }

    /// Heads that give these margins in every position.
    pub fn constant_heads(self, units: usize) -> [Head; 2] {
        [self.upside, self.downside].map(|margin| Head {
            output_weights: vec![0; OUTPUT_BUCKETS * units],
            direct: vec![[i32::from(margin) * LOGIT_SCALE / Self::PER_LOGIT, 0, 0]; OUTPUT_BUCKETS],
        })
    }
}
