//! What a quiet position is worth to the search: the network's word corrected for strong play, or a bound that spares
//! asking the network.

use damier_board::{Position, Ruleset, Side};
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::{Node, Window};
use crate::Score;
use crate::network::Anchor;

/// The number of pieces below which estimates grow unsure.
const MIDDLE_GAME: i32 = 24;
const UNKNOWN: i16 = i16::MIN;

/// What the evaluations so far tell of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Appraisal {
    /// The node's own.
    evaluation: i16,
    /// What the last one on the way here gave White beyond its material.
    positional: i16,
    anchor: Anchor,
}

impl Appraisal {
    pub const NONE: Self = Self { evaluation: UNKNOWN, positional: UNKNOWN, anchor: Anchor::NONE };

    #[inline(always)]
    pub fn inherited(self) -> Self {
        Self { evaluation: UNKNOWN, ..self }
    }
}

impl<R: Ruleset> Node<R> {
    /// The last evaluation on the way here, adjusted for the men taken since. Kings are worth too much or too little.
    #[inline(always)]
    pub fn estimate(&self) -> Option<Score> {
        let positional = self.appraisal.positional;
        (positional != UNKNOWN && self.position.kings().is_empty() && self.trusts_material())
            .then(|| Score::new(for_turn(&self.position, positional.into()) + material(&self.position)))
    }

    #[inline(always)]
    fn note_evaluation(&mut self, evaluation: Score) {
        let positional = for_turn(&self.position, evaluation.hundredths() - material(&self.position));
        self.appraisal.positional = if self.position.kings().is_empty() { positional as i16 } else { UNKNOWN };
        self.appraisal.evaluation = evaluation.hundredths() as i16;
    }
}

#[inline(always)]
fn for_turn(position: &Position, for_white: i32) -> i32 {
    if position.turn() == Side::White { for_white } else { -for_white }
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
        if node.appraisal.evaluation != UNKNOWN {
            return Score::new(node.appraisal.evaluation.into());
        }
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
        node.note_evaluation(evaluation);
        evaluation
    }

    /// For rare callers, which need no copy of the evaluation of their own.
    #[cold]
    pub(super) fn evaluate_apart(&mut self, mut node: Node<R>) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.evaluate(&mut node),
        )
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &mut Node<R>) -> Score {
        let learned = self.thread.evaluator.evaluate_below(self.cpu, &node.position, &mut node.appraisal.anchor);
        node.fade(self.tuning.calibration().apply(&node.position, learned))
    }
}
