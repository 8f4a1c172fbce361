//! The state of a running SPRT.

use std::collections::BTreeMap;

use super::pentanomial::Pentanomial;
use super::sprt::{Decision, Sprt};

/// Feeds an SPRT with pairs in the order of the schedule. Taking them as they finish would favour short games, and make
/// the verdict depend on the concurrency.
#[derive(Clone, Debug)]
pub struct SprtDriver {
    sprt: Sprt,
    pairs: Pentanomial,
    decision: Option<Decision>,
    next: u64,
    /// The pairs that finished before an earlier one, and wait for it.
    pending: BTreeMap<u64, Option<u32>>,
}

impl SprtDriver {
    pub fn new(sprt: Sprt) -> Self {
        Self { sprt, pairs: Pentanomial::default(), decision: None, next: 0, pending: BTreeMap::new() }
    }

    /// Adds pair `index`, from 0: the first engine's 0 to 4 points, or none for a pair that must not count.
    pub fn add(&mut self, index: u64, points: Option<u32>) {
        self.pending.insert(index, points);
        while self.decision.is_none()
            && let Some(points) = self.pending.remove(&self.next)
        {
            self.next += 1;
            if let Some(points) = points {
                self.pairs.count(points);
                self.decision = self.sprt.decide(&self.pairs);
            }
        }
    }

    /// The index of the next pair that the test needs, unless it has decided.
    pub fn next_pair(&self) -> Option<u64> {
        self.decision.is_none().then_some(self.next)
    }

    pub fn sprt(&self) -> &Sprt {
        &self.sprt
    }

    /// The pairs counted so far. None are added after the decision.
    pub fn pairs(&self) -> &Pentanomial {
        &self.pairs
    }

    pub fn llr(&self) -> f64 {
        self.sprt.llr(&self.pairs)
    }

    pub fn decision(&self) -> Option<Decision> {
        self.decision
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::sprt::EloModel;

    #[test]
    fn the_verdict_does_not_depend_on_the_order_in_which_pairs_finish() {
        let run = |order: Vec<u64>| {
            let mut test = SprtDriver::new(Sprt::new(EloModel::Logistic, 0.0, 100.0).unwrap());
            for index in order {
                test.add(index, (index != 1).then_some(if index < 30 { 3 } else { 1 }));
            }
            (test.decision(), *test.pairs())
        };
        assert_eq!(run((0..60).collect()).0, Some(Decision::Stronger));
        assert_eq!(run((0..60).rev().collect()), run((0..60).collect()));
        assert_eq!(run((1..60).collect()), (None, Pentanomial::default()));
    }
}
