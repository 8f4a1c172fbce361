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
    /// Continues with the node's table entry, which a shallow search may have renewed.
    #[inline(always)]
    pub(super) fn prune(
        &mut self,
        node: &Node,
        key: u64,
        task: Task,
        entry: Option<Entry>,
        is_quiet: bool,
    ) -> ControlFlow<Score, Option<Entry>> {
        if task.window.is_open() || task.purpose != Purpose::Score || task.window.beta.is_decisive() {
            return Continue(entry);
        }
        if is_quiet {
            self.stand_on_a_lead(node, task)?;
        }
        if task.depth < self.tuning.probcut_depth {
            return Continue(entry);
        }
        self.try_probcut(node, task)?;
        Continue(self.table.probe(key))
    }

    /// Near the horizon, a side that is well ahead and under no threat stays ahead.
    #[inline(always)]
    fn stand_on_a_lead(&mut self, node: &Node, task: Task) -> ControlFlow<Score> {
        if task.depth > self.tuning.standing_depth || node.is_threatened() || !node.position.has_move() {
            return Continue(());
        }
        let margin = self.tuning.standing_margin + self.tuning.standing_margin_per_ply * task.depth;
        let assured = self.evaluate(node) - margin;
        if assured >= task.window.beta { Break(assured) } else { Continue(()) }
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
