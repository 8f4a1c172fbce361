//! The static evaluation as the search uses it: the calibrated NNUE score, or a lazy evaluation that avoids running the
//! network where the material alone puts the score far outside the window.

use std::hint::select_unpredictable;

use damier_board::{Position, Ruleset, Side};
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::{Node, Window};
use crate::Score;
use crate::network::{Anchor, Uncertainty};

/// The number of pieces below which the lazy evaluation needs a wider margin.
const MIDDLE_GAME: i32 = 24;
const UNKNOWN: i16 = i16::MIN;

/// What a node knows from the evaluations on the path to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct EvalState {
    /// The node's own evaluation, or [`UNKNOWN`].
    evaluation: i16,
    /// The last evaluation on the path, less its material, for White.
    positional: i16,
    /// That evaluation's uncertainty, for White.
    uncertainty: Uncertainty,
    /// The accumulator from which a flat network updates this node's.
    anchor: Anchor,
}

impl EvalState {
    pub fn at_root(position: &Position) -> Self {
        let uncertainty = flipped_for_black(position, Uncertainty::TYPICAL);
        Self { evaluation: UNKNOWN, positional: UNKNOWN, uncertainty, anchor: Anchor::NONE }
    }

    #[inline(always)]
    pub fn inherited(self) -> Self {
        Self { evaluation: UNKNOWN, ..self }
    }
}

impl<R: Ruleset> Node<R> {
    /// The last evaluation on the path, adjusted for the men captured since. Gives none when there are kings, whose
    /// value varies too much for a count of material.
    #[inline(always)]
    fn lazy_eval(&self) -> Option<Score> {
        let positional = self.eval_state.positional;
        (positional != UNKNOWN && self.position.kings().is_empty() && self.material_is_asset())
            .then(|| Score::new(for_turn(&self.position, positional.into()) + material(&self.position)))
    }

    /// This percentage of what the side to move may gain, by the last evaluation on the path.
    #[inline(always)]
    pub fn upside(&self, percent: i32) -> i32 {
        i32::from(flipped_for_black(&self.position, self.eval_state.uncertainty).upside) * percent / 100
    }

    /// This percentage of what it may lose.
    #[inline(always)]
    pub fn downside(&self, percent: i32) -> i32 {
        i32::from(flipped_for_black(&self.position, self.eval_state.uncertainty).downside) * percent / 100
    }

    #[inline(always)]
    fn set_evaluation(&mut self, evaluation: Score) {
        let positional = for_turn(&self.position, evaluation.hundredths() - material(&self.position));
        self.eval_state.positional = if self.position.kings().is_empty() { positional as i16 } else { UNKNOWN };
        self.eval_state.evaluation = evaluation.hundredths() as i16;
    }
}

#[inline(always)]
fn for_turn(position: &Position, for_white: i32) -> i32 {
    if position.turn() == Side::White { for_white } else { -for_white }
}

#[inline(always)]
fn flipped_for_black(position: &Position, uncertainty: Uncertainty) -> Uncertainty {
    select_unpredictable(position.turn() == Side::White, uncertainty, uncertainty.flipped())
}

#[inline(always)]
fn material(position: &Position) -> i32 {
    const MAN: i32 = 90;
    MAN * (position.own().count() as i32 - position.enemy().count() as i32)
}

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// The evaluation, or only a bound if the lazy evaluation is far outside the window. That is common, since half of
    /// all leaves come after a man was given away.
    #[inline(always)]
    pub(super) fn static_eval(&mut self, node: &mut Node<R>, window: Window) -> Score {
        self.evals += 1;
        self.eval_plies += node.ply() as u64;
        if node.eval_state.evaluation != UNKNOWN {
            return Score::new(node.eval_state.evaluation.into());
        }
        if let Some(lazy_eval) = node.lazy_eval() {
            let missing_pieces = (MIDDLE_GAME - node.position.occupied().count() as i32).max(0);
            let margin = self.tuning.lazy_eval_margin + self.tuning.lazy_eval_margin_per_piece * missing_pieces;
            let lowest = lazy_eval - margin - node.downside(self.tuning.lazy_eval_uncertainty);
            let highest = lazy_eval + margin + node.upside(self.tuning.lazy_eval_uncertainty);
            if lowest >= window.beta {
                return lowest;
            }
            if highest <= window.alpha {
                return highest;
            }
        }
        let evaluation = self.evaluate(node);
        node.set_evaluation(evaluation);
        evaluation
    }

    /// The evaluation for rare callers, kept out of line so that the network's code is not inlined into each.
    #[cold]
    pub(super) fn evaluate_cold(&mut self, mut node: Node<R>) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.evaluate(&mut node),
        )
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &mut Node<R>) -> Score {
        let key = R::hash(&node.position);
        let raw = if let Some(raw) = self.thread.eval_cache.probe(key) {
            raw
        } else {
            let anchor = &mut node.eval_state.anchor;
            let raw = self.thread.evaluator.evaluate_incrementally(self.cpu, &node.position, anchor);
            self.thread.eval_cache.store(key, raw);
            raw
        };
        node.eval_state.uncertainty = flipped_for_black(&node.position, raw.uncertainty);
        node.scale_by_king_plies(self.tuning.calibration().apply(&node.position, raw.score))
    }
}

#[cfg(test)]
mod tests {
    use damier_board::{Game, NormalGame};

    use super::*;

    #[test]
    fn a_root_has_the_same_margins_for_both_colours() {
        for fen in ["W:W31-50:B1-20", "B:W31-50:B1-20"] {
            let root = Node::<NormalGame>::root(&Game::new(fen.parse().unwrap()));
            let Uncertainty { upside, downside } = Uncertainty::TYPICAL;
            assert_eq!((root.upside(100), root.downside(100)), (upside.into(), downside.into()), "{fen}");
        }
    }
}
