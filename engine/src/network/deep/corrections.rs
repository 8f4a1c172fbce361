//! What the row of each filling has beyond the sum of its squares' rows.
//!
//! There are far too many fillings to store them all in full. Most never occur, and a rare one is known only roughly
//! and matters little. So each has a step of its own, in which its weights are counted, and those small counts compress.

use super::windows::{FILLINGS, TABLES};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Corrections {
    /// For each table, and in it for each filling. One with a step of 0 has no correction.
    pub steps: Vec<u8>,
    /// A row for each of the others.
    pub counts: Vec<i8>,
}

impl Corrections {
    pub const STEPS: usize = TABLES * FILLINGS;

    /// The rows that these steps call for.
    pub fn rows_for(steps: &[u8]) -> usize {
        steps.iter().filter(|&&step| step > 0).count()
    }

    pub(super) fn has_width(&self, width: usize) -> bool {
        self.steps.len() == Self::STEPS && self.counts.len() == Self::rows_for(&self.steps) * width
    }

    /// Each filling's step and counts, which are none if it has no correction.
    pub fn iter(&self, width: usize) -> impl Iterator<Item = (u8, &[i8])> {
        let mut rows = self.counts.chunks(width);
        self.steps.iter().map(move |&step| (step, if step > 0 { rows.next().unwrap_or_default() } else { &[] }))
    }
}
