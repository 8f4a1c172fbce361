//! Settling a node without searching its moves in full. There is no null move: men cannot retreat, so having to move
//! is often a burden, and a pass proves nothing.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::Ruleset;
use damier_system::cpu::Cpu;

use super::node::{Node, Window};
use super::visit::{Purpose, Task};
use super::{Depth, Searcher};
use crate::Score;
use crate::transposition::Entry;

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// Where a static evaluation must be exact. Only next to the horizon will a bound do, or estimates would grow stale.
    #[inline(always)]
    pub(super) fn window_of_interest(&self, task: Task) -> Window {
        let Window { alpha, beta } = task.window;
        let margin = self.futility_margin(task);
        if task.depth > Depth::ONE { Window::FULL } else { Window { alpha: alpha - margin, beta: beta + margin } }
    }

    /// Continues with the node's table entry, which a shallow search may have renewed. A node has a static evaluation unless
    /// a capture is due.
    #[inline(always)]
    pub(super) fn prune(
        &mut self,
        node: &mut Node<R>,
        key: u64,
        task: Task,
        entry: Option<Entry>,
        eval: Option<Score>,
    ) -> ControlFlow<Score, Option<Entry>> {
        if task.window.is_open() || task.purpose != Purpose::Score || task.window.beta.is_decisive() {
            return Continue(entry);
        }
        if let Some(eval) = eval
            && task.depth.plies() <= self.tuning.futility_depth.max(self.tuning.razor_depth)
            && node.trusts_material()
            && !node.is_threatened()
        {
            self.reverse_futility(node, task, eval)?;
            self.razor(node, task, eval)?;
        }
        // Without an entry, the shallow search is worth its cost for the move that it finds.
        let is_unpromising = entry.is_some() && eval.is_some_and(|eval| eval < task.window.beta);
        if task.depth.plies() < self.tuning.probcut_depth || is_unpromising {
            return Continue(entry);
        }
        self.try_probcut(node, task)?;
        Continue(self.table.probe(key))
    }

    /// Near the horizon, a side that is well ahead and under no threat stays ahead.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<R>, task: Task, eval: Score) -> ControlFlow<Score> {
        let assured = eval - self.futility_margin(task);
        let is_futile = task.depth.plies() <= self.tuning.futility_depth && assured >= task.window.beta;
        if is_futile && node.has_move() { Break(assured) } else { Continue(()) }
    }

    #[inline(always)]
    fn futility_margin(&self, task: Task) -> i32 {
        self.tuning.futility_margin + self.tuning.futility_margin_per_ply * task.depth.plies()
    }

    /// Near the horizon, a side that is more than a man behind has only its sacrifices to hope for.
    #[inline(always)]
    fn razor(&mut self, node: &mut Node<R>, task: Task, eval: Score) -> ControlFlow<Score> {
        if task.depth.plies() > self.tuning.razor_depth || eval + self.tuning.razor_margin > task.window.alpha {
            return Continue(());
        }
        Break(self.start_quiescence(node, task.window))
    }

    /// A much shallower search that beats beta by a margin stands in for the full one.
    #[inline(always)]
    fn try_probcut(&mut self, node: &mut Node<R>, task: Task) -> ControlFlow<Score> {
        let margin = self.tuning.probcut_margin + self.tuning.probcut_margin_per_ply * task.depth.plies();
        let window = Window::above(task.window.alpha + margin);
        let depth = Depth::new(task.depth.plies() * self.tuning.probcut_share / 100).max(Depth::ONE);
        let score = self.perform(node, Task { window, depth, purpose: Purpose::Trial });
        if score < window.beta { Continue(()) } else { Break(if score.is_win() { score } else { score - margin }) }
    }
}
