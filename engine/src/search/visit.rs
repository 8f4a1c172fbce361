//! An inner node, as a list of steps.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{MoveList, Ruleset};
use damier_system::cpu::Cpu;

use super::node::{Node, Window};
use super::{Depth, MAX_PLY, Searcher};
use crate::Score;
use crate::transposition::{Bound, Entry, Finding, MoveHint};

/// What is asked of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub window: Window,
    pub depth: Depth,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The node's own score.
    Score,
    /// A shallower search of a node that is already being visited, which is not pruned again.
    Trial,
    /// The score of the other moves, to learn whether this one is the only good one. It is not remembered.
    Without(MoveHint),
}

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// The score of a node for its side to move: exact inside the window, and else a bound.
    #[inline(always)]
    pub(super) fn search(&mut self, node: &mut Node<R>, window: Window, depth: Depth) -> Score {
        if depth <= Depth::HORIZON {
            self.search_horizon(node, window)
        } else {
            self.perform(node, Task { window, depth, purpose: Purpose::Score })
        }
    }

    #[inline(always)]
    pub(super) fn perform(&mut self, node: &mut Node<R>, task: Task) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.visit(node, task);
                score
            },
        )
    }

    /// Any step may settle the node: `?` then leaves with its score.
    #[inline(always)]
    fn visit(&mut self, node: &mut Node<R>, task: Task) -> ControlFlow<Score, Score> {
        let key = node.table_key();
        self.table.prefetch(key);
        self.enter(node);
        self.apply_draw_rules(node)?;
        self.stop_at_longest_line(node)?;
        prune_by_distance_to_win(node, task.window)?;
        let mut moves = MoveList::new();
        let mut eval = None;
        if node.must_capture {
            R::captures_into(&node.position, &mut moves);
            self.follow_forced_move(node, task, &moves)?;
        } else {
            self.probe_tables(node)?;
            // Before the probe, so that the entry has time to arrive from memory.
            eval = Some(self.static_eval(node, self.window_of_interest(task)));
        }
        let entry = self.probe_transpositions(node, key, task)?;
        let entry = self.prune(node, key, task, entry, eval)?;
        if eval.is_some() {
            R::for_each_quiet_move(
                &node.position,
                #[inline(always)]
                |mv| moves.push(mv),
            );
            self.follow_forced_move(node, task, &moves)?;
        }
        if moves.is_empty() {
            return Break(node.final_score());
        }
        let (score, hint) = self.search_moves(node, task, entry, &mut moves);
        self.remember(node, key, task, score, hint);
        Continue(score)
    }

    #[inline(always)]
    pub(super) fn stop_at_longest_line(&mut self, node: &Node<R>) -> ControlFlow<Score> {
        if node.ply() >= MAX_PLY { Break(self.evaluate_apart(*node)) } else { Continue(()) }
    }

    /// A single legal move costs no depth, and no visit to the table.
    #[inline(always)]
    fn follow_forced_move(&mut self, node: &Node<R>, task: Task, moves: &MoveList) -> ControlFlow<Score> {
        let [mv] = moves[..] else { return Continue(()) };
        let mut child = node.child(mv);
        self.pass_to(node, &child);
        let task_there = Task { window: node.facing(&child, task.window), purpose: Purpose::Score, ..task };
        let score = self.perform(&mut child, task_there);
        let score = node.facing(&child, score);
        if task.window.contains(score) {
            self.extend_line(node.ply(), mv, child.ply());
        }
        Break(score)
    }

    /// Open windows are always searched, which keeps their lines whole.
    #[inline(always)]
    fn probe_transpositions(&self, node: &Node<R>, key: u64, task: Task) -> ControlFlow<Score, Option<Entry>> {
        if matches!(task.purpose, Purpose::Without(_)) {
            return Continue(None);
        }
        let Some(entry) = self.table.probe(key) else { return Continue(None) };
        let score = entry.score(node.ply());
        let lack = (task.depth.plies() - entry.depth().plies()).max(0);
        if task.window.is_open() {
            Continue(Some(entry))
        } else if score >= task.window.beta {
            if entry.is_lower_bound() && (lack == 0 || score.is_win()) { Break(score) } else { Continue(Some(entry)) }
        } else {
            // A shallower search that fell far short stands in for this one.
            let hope = if score.is_loss() { score } else { score + self.tuning.shortfall_margin * lack };
            let is_telling =
                lack == 0 || score.is_loss() || lack <= self.tuning.shortfall_depth && !task.window.alpha.is_decisive();
            if entry.is_upper_bound() && is_telling && hope <= task.window.alpha {
                Break(hope)
            } else {
                Continue(Some(entry))
            }
        }
    }

    #[inline(always)]
    fn remember(&self, node: &Node<R>, key: u64, task: Task, score: Score, hint: MoveHint) {
        if self.stopped || matches!(task.purpose, Purpose::Without(_)) {
            return;
        }
        let bound = if score >= task.window.beta {
            Bound::Lower
        } else if score > task.window.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        };
        self.table.store(key, node.ply(), Finding { score, bound, depth: task.depth, hint });
    }
}

/// Nothing here can beat a win that is already known and comes sooner.
#[inline(always)]
fn prune_by_distance_to_win(node: &Node<impl Ruleset>, window: Window) -> ControlFlow<Score> {
    let best_possible = Score::win_in(node.ply() + 1).max(node.final_score());
    let worst_possible = -Score::win_in(node.ply());
    if best_possible <= window.alpha {
        Break(best_possible)
    } else if worst_possible >= window.beta {
        Break(worst_possible)
    } else {
        Continue(())
    }
}
