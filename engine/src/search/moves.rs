//! The loop over a node's moves, with its re-searches and singular extensions.

use damier_board::{Move, Ruleset};
use damier_system::cpu::Cpu;

use super::move_picker::MovePicker;
use super::node::{Node, Window};
use super::pvs::SearchParams;
use super::{Depth, Searcher};
use crate::Score;
use crate::tt::{TtEntry, TtMove};

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// The best score, and the move that raised alpha to it if one did.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        node: &mut Node<R>,
        params: SearchParams,
        entry: Option<TtEntry>,
        moves: &mut [Move],
    ) -> (Score, TtMove) {
        let tt_move = entry.map_or(TtMove::NONE, TtEntry::tt_move);
        let mut picker = MovePicker::new::<R>(moves, tt_move);
        let (mut window, mut best_score, mut best_move) = (params.window, -Score::INFINITE, None);
        let mut move_count = 0;
        let node_reduction = if params.depth > Depth::ONE {
            self.node_reduction(node, params)
                + i32::from(tt_move == TtMove::NONE) * self.tuning.reduction_without_tt_move
        } else {
            0
        };
        while let Some((mv, history_score)) = picker.next(node, &self.thread.history) {
            if params.excluded_move == Some(TtMove::of::<R>(mv)) {
                continue;
            }
            // The TT move often cuts off, so the other children are not fetched before it has failed.
            if move_count == usize::from(tt_move != TtMove::NONE) && !node.must_capture {
                self.prefetch_children(node, picker.moves(), params.depth);
            }
            let tt_move_entry = entry.filter(|_| move_count == 0 && TtMove::of::<R>(mv) == tt_move);
            let extension = tt_move_entry.is_some_and(|entry| self.is_singular(node, params, entry));
            let mut child = node.child(mv);
            let reduction = if move_count > 0 {
                let adjustment = node_reduction + self.history_reduction(history_score);
                Some(self.reduction(node, &mut child, SearchParams { window, ..params }, mv, move_count, adjustment))
            } else {
                None
            };
            let depth = params.depth - 1 + i32::from(extension);
            let score = self.search_move(node, &mut child, window, depth, reduction);
            if self.stopped {
                return (Score::DRAW, TtMove::NONE);
            }
            move_count += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                best_move = Some(mv);
                if score >= window.beta {
                    break;
                }
                window.alpha = score;
                self.update_pv(node.ply(), mv, child.ply());
            }
        }
        if let Some(best) = best_move {
            let bonus = (self.tuning.history_bonus_per_ply * params.depth.plies()).min(self.tuning.history_bonus_limit);
            self.thread.history.update(node, best, picker.picked(), bonus);
        }
        (best_score, best_move.map_or(TtMove::NONE, TtMove::of::<R>))
    }

    #[inline(always)]
    fn prefetch_children(&self, node: &Node<R>, moves: &[Move], depth: Depth) {
        for &mv in moves {
            let key = R::hash(&R::play_unchecked(&node.position, mv));
            self.thread.eval_cache.prefetch(key);
            self.thread.qsearch_cache.prefetch(key);
            if depth > Depth::ONE {
                self.tt.prefetch(key);
            }
        }
    }

    /// The first move gets the whole window. A later one, which has a `reduction`, must first beat alpha in a
    /// null-window search, and then again at full depth if it was reduced.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node<R>,
        child: &mut Node<R>,
        window: Window,
        depth: Depth,
        reduction: Option<i32>,
    ) -> Score {
        self.count_forced_captures(node, child);
        let (mut current_window, mut reduced_by) =
            reduction.map_or((window, 0), |reduction| (Window::above(window.alpha), reduction));
        loop {
            let child_window = node.flip_for(child, current_window);
            let score = self.search(child, child_window, depth - reduced_by);
            let score = node.flip_for(child, score);
            if score > window.alpha && reduced_by > 0 {
                reduced_by = 0;
            } else if window.contains(score) && !current_window.is_pv() {
                current_window = window;
            } else {
                return score;
            }
        }
    }

    /// Whether the TT move is far better than all others, which extends it by a ply.
    #[inline(always)]
    fn is_singular(&mut self, node: &mut Node<R>, params: SearchParams, entry: TtEntry) -> bool {
        const SHALLOWER_BY: i32 = 4;
        let score = entry.score(node.ply());
        let is_candidate = params.window.is_pv()
            && params.depth.plies() >= self.tuning.singular_depth
            && entry.is_lower_bound()
            && entry.depth() >= params.depth - SHALLOWER_BY
            && !score.is_decisive()
            && self.may_extend(node);
        is_candidate && {
            let window = Window::above(score - self.tuning.singular_margin);
            let depth = (params.depth - SHALLOWER_BY).max(Depth::ONE);
            self.search_node(
                node,
                SearchParams { excluded_move: Some(entry.tt_move()), ..SearchParams::new(window, depth) },
            ) <= window.alpha
        }
    }

    /// Extensions end at some distance from the root, or a run of threats would never end.
    #[inline(always)]
    pub(super) fn may_extend(&self, node: &Node<R>) -> bool {
        node.ply() as i32 <= 2 * self.root_depth.plies() + 6
    }
}
