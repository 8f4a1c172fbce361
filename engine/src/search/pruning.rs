//! Settling a node without searching its moves in full. There is no null move: men cannot retreat, so having to move
//! is often a burden, and a pass proves nothing.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::{Node, Window};
use super::visit::{Purpose, Task};
use crate::Score;
use crate::transposition::Entry;

impl<C: Cpu> Searcher<'_, C> {
    /// Where an appraisal must be exact. Only next to the horizon will a bound do, or estimates would grow stale.
    #[inline(always)]
    pub(super) fn window_of_interest(&self, task: Task) -> Window {
        let Window { alpha, beta } = task.window;
        let margin = self.standing_margin(task);
        if task.depth > 1 { Window::FULL } else { Window { alpha: alpha - margin, beta: beta + margin } }
    }

    /// Continues with the node's table entry, which a shallow search may have renewed. A node has an appraisal unless
    /// a capture is due.
    #[inline(always)]
    pub(super) fn prune(
        &mut self,
        node: &Node,
        key: u64,
        task: Task,
        entry: Option<Entry>,
        appraisal: Option<Score>,
    ) -> ControlFlow<Score, Option<Entry>> {
        if task.window.is_open() || task.purpose != Purpose::Score || task.window.beta.is_decisive() {
            return Continue(entry);
        }
        if let Some(appraisal) = appraisal
            && !node.is_threatened()
        {
            self.stand_on_a_lead(node, task, appraisal)?;
            self.razor(node, task, appraisal)?;
        }
        // Without an entry, the shallow search is worth its cost for the move that it finds.
        let is_unpromising = entry.is_some() && appraisal.is_some_and(|appraisal| appraisal < task.window.beta);
        if task.depth < self.tuning.probcut_depth || is_unpromising {
            return Continue(entry);
        }
        self.try_probcut(node, task)?;
        Continue(self.table.probe(key))
    }

    /// Near the horizon, a side that is well ahead and under no threat stays ahead.
    #[inline(always)]
    fn stand_on_a_lead(&self, node: &Node, task: Task, appraisal: Score) -> ControlFlow<Score> {
        let assured = appraisal - self.standing_margin(task);
        let stands = task.depth <= self.tuning.standing_depth && assured >= task.window.beta;
        if stands && node.position.has_move() { Break(assured) } else { Continue(()) }
    }

    #[inline(always)]
    fn standing_margin(&self, task: Task) -> i32 {
        self.tuning.standing_margin + self.tuning.standing_margin_per_ply * task.depth
    }

    /// Near the horizon, a side that is more than a man behind has only its sacrifices to hope for.
    #[inline(always)]
    fn razor(&mut self, node: &Node, task: Task, appraisal: Score) -> ControlFlow<Score> {
        if task.depth > self.tuning.razor_depth || appraisal + self.tuning.razor_margin > task.window.alpha {
            return Continue(());
        }
        Break(self.quiesce(node, task.window, 0))
    }

    /// A much shallower search that beats beta by a margin stands in for the full one.
    #[inline(always)]
    fn try_probcut(&mut self, node: &Node, task: Task) -> ControlFlow<Score> {
        let margin = self.tuning.probcut_margin + self.tuning.probcut_margin_per_ply * task.depth;
        let window = Window::above(task.window.alpha + margin);
        let depth = (task.depth * self.tuning.probcut_share / 100).max(1);
        let score = self.perform(node, Task { window, depth, purpose: Purpose::Trial });
        if score < window.beta { Continue(()) } else { Break(if score.is_win() { score } else { score - margin }) }
    }
}
