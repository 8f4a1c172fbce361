//! Late move reductions (LMR): a move that is ordered late is first searched less deeply.

use damier_board::{Move, Ruleset};
use damier_system::cpu::Cpu;

use super::history::History;
use super::node::{Node, Window};
use super::pvs::SearchParams;
use super::{Depth, Searcher};
use crate::Score;

/// Natural logarithms times 100, by the midpoint rule in integers, so that every machine gets the same values.
static LOGARITHMS: [i32; 64] = {
    let (mut logarithms, mut millionths, mut n) = ([0; 64], 0, 2);
    while n < 64 {
        millionths += 2_000_000 / (2 * n as i32 - 1);
        logarithms[n] = millionths / 10_000;
        n += 1;
    }
    logarithms
};

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// The part of the reduction that all of a node's moves share, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn node_reduction(&self, node: &Node<R>, params: SearchParams) -> i32 {
        let tuning = &self.tuning;
        tuning.reduction_base
            - node.upside(tuning.reduction_by_upside).min(tuning.reduction_by_upside)
            - i32::from(params.window.is_pv()) * tuning.reduction_on_pv
            - i32::from(node.is_threatened()) * tuning.reduction_under_threat
    }

    /// The plies by which a late move is reduced. `adjustment` is added, in hundredths of a ply. Captures and promotions
    /// are never reduced.
    #[inline(always)]
    pub(super) fn reduction(
        &mut self,
        node: &Node<R>,
        child: &mut Node<R>,
        params: SearchParams,
        mv: Move,
        move_count: usize,
        adjustment: i32,
    ) -> i32 {
        if params.depth <= Depth::ONE || node.must_capture || node.position.crowns(mv) {
            return 0;
        }
        let log_product = LOGARITHMS[(params.depth.plies() as usize).min(63)] * LOGARITHMS[(move_count + 1).min(63)];
        let hundredths = adjustment
            + log_product * self.tuning.reduction_growth / 10_000
            + self.child_reduction(node, child, params.window.alpha);
        (hundredths / 100).max(0).min(params.depth.plies() - 1)
    }

    /// The part that depends on the position after the move. Its evaluation costs little, since the child keeps it.
    #[inline(always)]
    fn child_reduction(&mut self, node: &Node<R>, child: &mut Node<R>, alpha: Score) -> i32 {
        let deficit = if child.must_capture || !node.material_is_asset() || alpha.is_decisive() {
            0
        } else {
            let eval = self.static_eval(child, Window::FULL);
            alpha - node.flip_for(child, eval)
        };
        let (tuning, percent) = (&self.tuning, self.tuning.reduction_by_child_upside);
        let is_our_turn = child.position.turn() == node.position.turn();
        let upside = if is_our_turn { child.upside(percent) } else { child.downside(percent) };
        deficit.clamp(0, tuning.reduction_deficit_limit) * tuning.reduction_by_deficit / 100
            - upside.min(percent)
            - i32::from(child.follows_sacrifice()) * tuning.reduction_for_sacrifice
    }

    /// The part that depends on the move's history score, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn history_reduction(&self, history_score: i32) -> i32 {
        -history_score * self.tuning.reduction_by_history / History::MAX_SCORE
    }
}
