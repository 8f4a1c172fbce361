//! Late move reductions (LMR): a move that is ordered late is first searched less deeply.

use damier_board::{Move, Ruleset};
use damier_system::cpu::Cpu;

use super::history::History;
use super::node::Node;
use super::pvs::SearchParams;
use super::{Depth, Searcher};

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
        let deficit = node.lazy_eval().map_or(0, |lazy_eval| (params.window.alpha - lazy_eval).clamp(0, 100));
        tuning.reduction_base + deficit * tuning.reduction_by_deficit / 100
            - i32::from(params.window.is_pv()) * tuning.reduction_on_pv
            - i32::from(node.is_threatened()) * tuning.reduction_under_threat
    }

    /// The part of the reduction that depends on the move, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn move_reduction(&self, child: &Node<R>, history_score: i32) -> i32 {
        -i32::from(child.follows_sacrifice()) * self.tuning.reduction_for_sacrifice
            - history_score * self.tuning.reduction_by_history / History::MAX_SCORE
    }

    /// The plies by which a late move is reduced, given the sum of those parts. Captures and promotions never are.
    #[inline(always)]
    pub(super) fn reduction(
        &self,
        node: &Node<R>,
        params: SearchParams,
        mv: Move,
        move_count: usize,
        adjustment: i32,
    ) -> i32 {
        if params.depth <= Depth::ONE || node.must_capture || node.position.crowns(mv) {
            return 0;
        }
        let log_product = LOGARITHMS[(params.depth.plies() as usize).min(63)] * LOGARITHMS[(move_count + 1).min(63)];
        ((adjustment + log_product * self.tuning.reduction_growth / 10_000) / 100).max(0).min(params.depth.plies() - 1)
    }
}
