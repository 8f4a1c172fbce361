//! The principal variation search: one inner node, as a list of steps.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{MoveList, Ruleset};
use damier_system::cpu::Cpu;

use super::node::{Node, Window};
use super::{Depth, MAX_PLY, Searcher};
use crate::Score;
use crate::tt::{Bound, TtData, TtEntry, TtMove};

/// The arguments with which a node is searched.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchParams {
    pub window: Window,
    pub depth: Depth,
    /// The move that a singular extension's test leaves out. Such a search neither reads nor writes the node's entry.
    pub excluded_move: Option<TtMove>,
    /// Whether this is the shallow search of `ProbCut`, which must not prune the same node again.
    pub is_probcut: bool,
}

impl SearchParams {
    #[inline(always)]
    pub fn new(window: Window, depth: Depth) -> Self {
        Self { window, depth, excluded_move: None, is_probcut: false }
    }
}

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// The score of a node for its side to move: exact inside the window, and otherwise a bound.
    #[inline(always)]
    pub(super) fn search(&mut self, node: &mut Node<R>, window: Window, depth: Depth) -> Score {
        if depth <= Depth::HORIZON {
            self.cached_qsearch(node, window)
        } else {
            self.search_node(node, SearchParams::new(window, depth))
        }
    }

    #[inline(always)]
    pub(super) fn search_node(&mut self, node: &mut Node<R>, params: SearchParams) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.pvs(node, params);
                score
            },
        )
    }

    /// Any step may settle the node: `?` then leaves with its score.
    #[inline(always)]
    fn pvs(&mut self, node: &mut Node<R>, params: SearchParams) -> ControlFlow<Score, Score> {
        let key = node.tt_key();
        self.tt.prefetch(key);
        self.enter_node(node);
        self.apply_draw_rules(node)?;
        self.stop_at_max_ply(node)?;
        mate_distance_pruning(node, params.window)?;
        let mut moves = MoveList::new();
        let mut eval = None;
        if node.must_capture {
            R::captures_into(&node.position, &mut moves);
            self.follow_forced_move(node, params, &moves)?;
        } else {
            self.tb_probe(node)?;
            // Evaluating before the TT probe gives the prefetched entry time to arrive.
            eval = Some(self.static_eval(node, self.lazy_eval_window(params)));
        }
        let entry = self.tt_probe(node, key, params)?;
        let entry = self.prune(node, key, params, entry, eval)?;
        if eval.is_some() {
            R::for_each_quiet_move(
                &node.position,
                #[inline(always)]
                |mv| moves.push(mv),
            );
            self.follow_forced_move(node, params, &moves)?;
        }
        if moves.is_empty() {
            return Break(node.terminal_score());
        }
        let (score, tt_move) = self.search_moves(node, params, entry, &mut moves);
        self.tt_store(node, key, params, score, tt_move);
        Continue(score)
    }

    #[inline(always)]
    pub(super) fn stop_at_max_ply(&mut self, node: &Node<R>) -> ControlFlow<Score> {
        if node.ply() >= MAX_PLY { Break(self.evaluate_cold(*node)) } else { Continue(()) }
    }

    /// A single legal move is played at once, at no cost in depth.
    #[inline(always)]
    fn follow_forced_move(&mut self, node: &Node<R>, params: SearchParams, moves: &MoveList) -> ControlFlow<Score> {
        let [mv] = moves[..] else { return Continue(()) };
        let mut child = node.child(mv);
        self.count_forced_captures(node, &child);
        let child_params = SearchParams::new(node.flip_for(&child, params.window), params.depth);
        let score = self.search_node(&mut child, child_params);
        let score = node.flip_for(&child, score);
        if params.window.contains(score) {
            self.update_pv(node.ply(), mv, child.ply());
        }
        Break(score)
    }

    /// A PV node takes no cutoff from the table, so that its line stays complete.
    #[inline(always)]
    fn tt_probe(&self, node: &Node<R>, key: u64, params: SearchParams) -> ControlFlow<Score, Option<TtEntry>> {
        if params.excluded_move.is_some() {
            return Continue(None);
        }
        let Some(entry) = self.tt.probe(key) else { return Continue(None) };
        let score = entry.score(node.ply());
        let missing_plies = (params.depth.plies() - entry.depth().plies()).max(0);
        if params.window.is_pv() {
            Continue(Some(entry))
        } else if score >= params.window.beta {
            if entry.is_lower_bound() && (missing_plies == 0 || score.is_win()) {
                Break(score)
            } else {
                Continue(Some(entry))
            }
        } else {
            // A shallower entry settles the node too if it failed low by a margin for each ply that it lacks.
            let upper_bound =
                if score.is_loss() { score } else { score + self.tuning.tt_fail_low_margin * missing_plies };
            let is_deep_enough = missing_plies == 0
                || score.is_loss()
                || missing_plies <= self.tuning.tt_fail_low_depth && !params.window.alpha.is_decisive();
            if entry.is_upper_bound() && is_deep_enough && upper_bound <= params.window.alpha {
                Break(upper_bound)
            } else {
                Continue(Some(entry))
            }
        }
    }

    #[inline(always)]
    fn tt_store(&self, node: &Node<R>, key: u64, params: SearchParams, score: Score, tt_move: TtMove) {
        if self.stopped || params.excluded_move.is_some() {
            return;
        }
        let bound = if score >= params.window.beta {
            Bound::Lower
        } else if score > params.window.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        };
        self.tt.store(key, node.ply(), TtData { score, bound, depth: params.depth, tt_move });
    }
}

/// Mate distance pruning: nothing here can beat a win that is already known and comes sooner.
#[inline(always)]
fn mate_distance_pruning(node: &Node<impl Ruleset>, window: Window) -> ControlFlow<Score> {
    let best_possible = Score::win_in(node.ply() + 1).max(node.terminal_score());
    let worst_possible = -Score::win_in(node.ply());
    if best_possible <= window.alpha {
        Break(best_possible)
    } else if worst_possible >= window.beta {
        Break(worst_possible)
    } else {
        Continue(())
    }
}
