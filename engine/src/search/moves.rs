//! The loop over a node's moves, with its extensions and reductions.

use damier_board::{Move, Ruleset};
use damier_system::cpu::Cpu;

use super::history::History;
use super::node::{Node, Window};
use super::ordering::Picker;
use super::visit::{Purpose, Task};
use super::{Depth, Searcher};
use crate::Score;
use crate::transposition::{Entry, MoveHint};

/// Natural logarithms times 100, by the trapezoid rule in integers, so that every machine has the same.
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
    /// The best score, and the move that raised alpha to it if one did.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        node: &mut Node<R>,
        task: Task,
        entry: Option<Entry>,
        moves: &mut [Move],
    ) -> (Score, MoveHint) {
        let hint = entry.map_or(MoveHint::NONE, Entry::hint);
        let mut picker = Picker::new::<R>(moves, hint);
        let (mut window, mut best_score, mut best_move) = (task.window, -Score::INFINITE, None);
        let mut rank = 0;
        let base = if task.depth > Depth::ONE {
            self.reduction_at(node, task) + i32::from(hint == MoveHint::NONE) * self.tuning.reduction_without_hint
        } else {
            0
        };
        while let Some((mv, merit)) = picker.next(node, &self.thread.history) {
            if task.purpose == Purpose::Without(MoveHint::of::<R>(mv)) {
                continue;
            }
            let extension = entry.filter(|_| rank == 0 && MoveHint::of::<R>(mv) == hint);
            let extension = extension.is_some_and(|entry| self.is_singular(node, task, entry));
            let mut child = node.child(mv);
            let reduction =
                (rank > 0).then(|| self.reduction(node, task, mv, rank, base + self.reduction_of(&child, merit)));
            let depth = task.depth - 1 + i32::from(extension);
            let score = self.search_move(node, &mut child, window, depth, reduction);
            if self.stopped {
                return (Score::DRAW, MoveHint::NONE);
            }
            rank += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                best_move = Some(mv);
                if score >= window.beta {
                    break;
                }
                window.alpha = score;
                self.extend_line(node.ply(), mv, child.ply());
            }
        }
        if let Some(best) = best_move {
            let bonus = (self.tuning.history_bonus_per_ply * task.depth.plies()).min(self.tuning.history_bonus_limit);
            self.thread.history.learn(node, best, picker.picked(), bonus);
        }
        (best_score, best_move.map_or(MoveHint::NONE, MoveHint::of::<R>))
    }

    /// The first move gets the whole window. A later one, which has a `reduction`, must first show in a narrow and
    /// perhaps shallower search that it beats alpha.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node<R>,
        child: &mut Node<R>,
        window: Window,
        depth: Depth,
        reduction: Option<i32>,
    ) -> Score {
        self.pass_to(node, child);
        let (mut asked, mut lack) = reduction.map_or((window, 0), |reduction| (Window::above(window.alpha), reduction));
        loop {
            let window_there = node.facing(child, asked);
            let score = self.search(child, window_there, depth - lack);
            let score = node.facing(child, score);
            if score > window.alpha && lack > 0 {
                lack = 0;
            } else if window.contains(score) && !asked.is_open() {
                asked = window;
            } else {
                return score;
            }
        }
    }

    /// Whether the stored move is far better than all others, which earns it a ply.
    #[inline(always)]
    fn is_singular(&mut self, node: &mut Node<R>, task: Task, entry: Entry) -> bool {
        const SHALLOWER_BY: i32 = 4;
        let score = entry.score(node.ply());
        let is_candidate = task.window.is_open()
            && task.depth.plies() >= self.tuning.singular_depth
            && entry.is_lower_bound()
            && entry.depth() >= task.depth - SHALLOWER_BY
            && !score.is_decisive()
            && self.may_extend(node);
        is_candidate && {
            let window = Window::above(score - self.tuning.singular_margin);
            let depth = (task.depth - SHALLOWER_BY).max(Depth::ONE);
            self.perform(node, Task { window, depth, purpose: Purpose::Without(entry.hint()) }) <= window.alpha
        }
    }

    /// Extensions end at some distance from the root, or a run of threats would never end.
    #[inline(always)]
    pub(super) fn may_extend(&self, node: &Node<R>) -> bool {
        node.ply() as i32 <= 2 * self.root_depth.plies() + 6
    }

    /// What the node adds to the reduction of each of its moves, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn reduction_at(&self, node: &Node<R>, task: Task) -> i32 {
        let tuning = &self.tuning;
        let deficit = node.estimate().map_or(0, |estimate| (task.window.alpha - estimate).clamp(0, 100));
        tuning.reduction_base + deficit * tuning.reduction_by_deficit / 100
            - i32::from(task.window.is_open()) * tuning.reduction_on_pv
            - i32::from(node.is_threatened()) * tuning.reduction_under_threat
    }

    /// What the move adds.
    #[inline(always)]
    pub(super) fn reduction_of(&self, child: &Node<R>, merit: i32) -> i32 {
        -i32::from(child.follows_offer()) * self.tuning.reduction_for_offer
            - merit * self.tuning.reduction_by_history / History::MAX_MERIT
    }

    /// The plies by which a late move is first searched shallower. Captures and promotions never are.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node<R>, task: Task, mv: Move, rank: usize, hundredths: i32) -> i32 {
        if task.depth <= Depth::ONE || node.must_capture || node.position.crowns(mv) {
            return 0;
        }
        let lateness = LOGARITHMS[(task.depth.plies() as usize).min(63)] * LOGARITHMS[(rank + 1).min(63)];
        ((hundredths + lateness * self.tuning.reduction_growth / 10_000) / 100).max(0).min(task.depth.plies() - 1)
    }
}
