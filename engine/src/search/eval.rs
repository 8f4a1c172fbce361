//! What a quiet position is worth to the search: the network's word corrected for strong play, or a bound that spares
//! asking the network.

use damier_board::{Position, Ruleset};
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::{Node, Window};
use crate::Score;

/// The number of pieces below which estimates grow unsure.
const MIDDLE_GAME: i32 = 24;

impl<R: Ruleset> Node<R> {
    /// The last evaluation on the way here, adjusted for the men taken since. Kings are worth too much or too little.
    #[inline(always)]
    pub fn estimate(&self) -> Option<Score> {
        let positional = self.positional.filter(|_| self.position.kings().is_empty() && self.trusts_material())?;
        Some(Score::new(i32::from(positional) + material(&self.position)))
    }

    #[inline(always)]
    fn anchor_estimates(&mut self, evaluation: Score) {
        let positional = (evaluation.hundredths() - material(&self.position)) as i16;
        self.positional = self.position.kings().is_empty().then_some(positional);
    }
}

#[inline(always)]
fn material(position: &Position) -> i32 {
    const MAN: i32 = 90;
    MAN * (position.own().count() as i32 - position.enemy().count() as i32)
}

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// The evaluation, or a bound outside the window if the estimate is far outside it. Half of all leaves come after
    /// a man was given for nothing.
    #[inline(always)]
    pub(super) fn static_eval(&mut self, node: &mut Node<R>, window: Window) -> Score {
        self.evals += 1;
        self.eval_plies += node.ply() as u64;
        if let Some(estimate) = node.estimate() {
            let missing = (MIDDLE_GAME - node.position.occupied().count() as i32).max(0);
            let doubt = self.tuning.estimate_margin + self.tuning.estimate_margin_per_piece * missing;
            if estimate - doubt >= window.beta {
                return estimate - doubt;
            }
            if estimate + doubt <= window.alpha {
                return estimate + doubt;
            }
        }
        let evaluation = self.evaluate(node);
        node.anchor_estimates(evaluation);
        evaluation
    }

    /// For rare callers, which need no copy of the evaluation of their own.
    #[cold]
    pub(super) fn evaluate_apart(&mut self, node: &Node<R>) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.evaluate(node),
        )
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &Node<R>) -> Score {
        let learned = self.thread.evaluator.evaluate(self.cpu, &node.position);
        node.fade(self.tuning.calibration().apply(&node.position, learned))
    }
}
