//! Forward pruning: reverse futility, razoring and `ProbCut`. There is no null move: men cannot retreat, so zugzwang is
//! common and a pass proves nothing.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::Ruleset;
use damier_system::cpu::Cpu;

use super::node::{Node, Window};
use super::pvs::SearchParams;
use super::{Depth, Searcher};
use crate::Score;
use crate::tt::TtEntry;

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// The window outside which a lazy evaluation is good enough. Above depth 1 the network is always run, since
    /// descendants base their lazy evaluations on its result.
    #[inline(always)]
    pub(super) fn lazy_eval_window(&self, params: SearchParams) -> Window {
        let Window { alpha, beta } = params.window;
        let margin = self.futility_margin(params);
        if params.depth > Depth::ONE { Window::FULL } else { Window { alpha: alpha - margin, beta: beta + margin } }
    }

    /// If nothing prunes the node, continues with its TT entry, which `ProbCut` may have renewed. `eval` is `None` when
    /// a capture is due.
    #[inline(always)]
    pub(super) fn prune(
        &mut self,
        node: &mut Node<R>,
        key: u64,
        params: SearchParams,
        entry: Option<TtEntry>,
        eval: Option<Score>,
    ) -> ControlFlow<Score, Option<TtEntry>> {
        if params.window.is_pv()
            || params.excluded_move.is_some()
            || params.is_probcut
            || params.window.beta.is_decisive()
        {
            return Continue(entry);
        }
        if let Some(eval) = eval
            && params.depth.plies() <= self.tuning.futility_depth.max(self.tuning.razor_depth)
            && node.material_is_asset()
            && !node.is_threatened()
        {
            self.reverse_futility(node, params, eval)?;
            self.razor(node, params, eval)?;
        }
        // Without an entry, ProbCut is always tried: it doubles as internal iterative deepening.
        let is_unpromising = entry.is_some() && eval.is_some_and(|eval| eval < params.window.beta);
        if params.depth.plies() < self.tuning.probcut_depth || is_unpromising {
            return Continue(entry);
        }
        self.try_probcut(node, params)?;
        Continue(self.tt.probe(key))
    }

    /// Near the horizon, a side that is well ahead and under no threat is assumed to fail high.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<R>, params: SearchParams, eval: Score) -> ControlFlow<Score> {
        let percent = self.tuning.futility_downside + self.tuning.futility_downside_per_ply * params.depth.plies();
        let futility_value = eval - self.futility_margin(params) - node.downside(percent);
        let fails_high = params.depth.plies() <= self.tuning.futility_depth && futility_value >= params.window.beta;
        if fails_high && node.has_move() { Break(futility_value) } else { Continue(()) }
    }

    #[inline(always)]
    fn futility_margin(&self, params: SearchParams) -> i32 {
        self.tuning.futility_margin + self.tuning.futility_margin_per_ply * params.depth.plies()
    }

    /// Near the horizon, a side whose evaluation is far below alpha can be saved only by a shot, which qsearch
    /// looks for.
    #[inline(always)]
    fn razor(&mut self, node: &mut Node<R>, params: SearchParams, eval: Score) -> ControlFlow<Score> {
        let margin = self.tuning.razor_margin + node.upside(self.tuning.razor_upside);
        if params.depth.plies() > self.tuning.razor_depth || eval + margin > params.window.alpha {
            return Continue(());
        }
        Break(self.start_qsearch(node, params.window))
    }

    /// A much shallower search that beats beta by a margin is trusted in place of the full one.
    #[inline(always)]
    fn try_probcut(&mut self, node: &mut Node<R>, params: SearchParams) -> ControlFlow<Score> {
        let margin = self.tuning.probcut_margin
            + self.tuning.probcut_margin_per_ply * params.depth.plies()
            + node.downside(self.tuning.probcut_downside);
        let window = Window::above(params.window.alpha + margin);
        let depth = Depth::new(params.depth.plies() * self.tuning.probcut_share / 100).max(Depth::ONE);
        let score = self.search_node(node, SearchParams { is_probcut: true, ..SearchParams::new(window, depth) });
        if score < window.beta { Continue(()) } else { Break(if score.is_win() { score } else { score - margin }) }
    }
}
