//! Each pattern's weights are the sum of its pieces' weights plus a learned residual.
//!
//! There are far too many patterns to store every residual in full. Most patterns never occur, and a rare one is known
//! only roughly and matters little. So each pattern has a quantisation step of its own, coarser for a rare one, and its
//! residual is stored as small multiples of that step, which compress well.

use super::windows::{PATTERNS, TABLES};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Residuals {
    /// The quantisation step of each pattern, table by table. A step of 0 means that the pattern has no residual.
    pub steps: Vec<u8>,
    /// For each pattern that has a residual, one row of multiples of its step.
    pub counts: Vec<i8>,
}

impl Residuals {
    /// The number of patterns in all tables together.
    pub const COUNT: usize = TABLES * PATTERNS;

    /// The number of patterns that have a residual, and so a row in `counts`.
    pub fn rows_for(steps: &[u8]) -> usize {
        steps.iter().filter(|&&step| step > 0).count()
    }

    pub(super) fn has_width(&self, width: usize) -> bool {
        self.steps.len() == Self::COUNT && self.counts.len() == Self::rows_for(&self.steps) * width
    }

    /// Each pattern's step and its row of counts. The row is empty if the pattern has no residual.
    pub fn iter(&self, width: usize) -> impl Iterator<Item = (u8, &[i8])> {
        let mut rows = self.counts.chunks(width);
        self.steps.iter().map(move |&step| (step, if step > 0 { rows.next().unwrap_or_default() } else { &[] }))
    }
}
