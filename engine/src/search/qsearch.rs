//! Quiescence search (qsearch): captures, answers to threats and sacrifices, until the position can be evaluated.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{Captures, Move, MoveList, Position, Ruleset};
use damier_system::cpu::Cpu;

use super::node::{Node, Window};
use super::{Depth, Searcher};
use crate::Score;

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    #[inline(always)]
    pub(super) fn cached_qsearch(&mut self, node: &mut Node<R>, window: Window) -> Score {
        // After a king's quiet move the score depends on repetitions and draw counts, so it is not cached.
        let key = (node.counters.king_plies() == 0).then(|| node.tt_key());
        if let Some(score) = key.and_then(|key| self.thread.qsearch_cache.probe(key, window)) {
            self.enter_node(node);
            return score;
        }
        let score = self.start_qsearch(node, window);
        if let Some(key) = key.filter(|_| !self.stopped) {
            self.thread.qsearch_cache.store(key, window, score);
        }
        score
    }

    /// Among many kings, captures and threats branch almost without end. So each qsearch tree has a node budget, past
    /// which no threat is answered and only the first capture is followed.
    #[inline(always)]
    pub(super) fn start_qsearch(&mut self, node: &mut Node<R>, window: Window) -> Score {
        const BUDGET: u64 = 1000;
        let outer_limit = self.qsearch_limit;
        self.qsearch_limit = outer_limit.min(self.nodes + BUDGET);
        let score = self.qsearch(node, window, !node.ends_exchange);
        self.qsearch_limit = outer_limit;
        score
    }

    #[inline(always)]
    fn qsearch(&mut self, node: &mut Node<R>, window: Window, may_answer_threat: bool) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.qsearch_steps(node, window, may_answer_threat);
                score
            },
        )
    }

    #[inline(always)]
    fn qsearch_steps(
        &mut self,
        node: &mut Node<R>,
        window: Window,
        may_answer_threat: bool,
    ) -> ControlFlow<Score, Score> {
        self.enter_node(node);
        self.apply_draw_rules(node)?;
        self.stop_at_max_ply(node)?;
        let mut moves = MoveList::new();
        let mut stand_pat = -Score::INFINITE;
        if node.must_capture {
            R::captures_into(&node.position, &mut moves);
        } else {
            if !node.has_move() {
                return Break(node.terminal_score());
            }
            self.tb_probe(node)?;
            if !node.material_is_asset() {
                return Break(self.static_eval(node, window));
            }
            let is_threatened = node.is_threatened();
            if is_threatened && may_answer_threat && self.may_extend(node) && self.nodes < self.qsearch_limit {
                return Break(self.answer_threat(node, window));
            }
            stand_pat = self.static_eval(node, window);
            let margin = self.tuning.sacrifice_margin + node.upside(self.tuning.sacrifice_upside);
            if stand_pat >= window.beta || is_threatened || stand_pat + margin <= window.alpha {
                return Break(stand_pat);
            }
            let needs_gain = stand_pat + self.tuning.exchange_margin <= window.alpha;
            add_sacrifices::<R>(&node.position, needs_gain, &mut moves);
        }
        Continue(self.qsearch_moves(node, window, &moves, stand_pat))
    }

    /// A one-ply search, unless the evaluation is far outside the window. Going on for more plies plays worse.
    #[inline(always)]
    fn answer_threat(&mut self, node: &mut Node<R>, window: Window) -> Score {
        let (above, below) = (self.tuning.threat_margin_above, self.tuning.threat_margin_below);
        let eval = self.static_eval(node, Window { alpha: window.alpha - below, beta: window.beta + above });
        let highest = eval + below + node.upside(self.tuning.threat_upside);
        let lowest = eval - above - node.downside(self.tuning.threat_downside);
        if highest <= window.alpha {
            highest
        } else if lowest >= window.beta {
            lowest
        } else {
            self.search(node, window, Depth::ONE)
        }
    }

    /// The best score among the moves, or `stand_pat` if none beats it.
    #[inline(always)]
    fn qsearch_moves(&mut self, node: &Node<R>, mut window: Window, moves: &[Move], stand_pat: Score) -> Score {
        let mut best = stand_pat;
        for &mv in moves {
            window.alpha = window.alpha.max(best);
            let mut child = node.qsearch_child(mv);
            self.count_forced_captures(node, &child);
            let child_window = node.flip_for(&child, window);
            let score = self.qsearch(&mut child, child_window, false);
            let score = node.flip_for(&child, score);
            best = best.max(score);
            if score >= window.beta || self.stopped {
                break;
            }
            if score > window.alpha {
                self.update_pv(node.ply(), mv, child.ply());
            }
            if self.nodes >= self.qsearch_limit {
                break;
            }
        }
        best
    }
}

/// Adds the moves that force the opponent to capture, after which we capture in turn: exchanges and the simplest
/// shots. With `needs_gain`, even exchanges are left out. With kings on the board there are too many such moves to try.
#[inline(always)]
fn add_sacrifices<R: Ruleset>(position: &Position, needs_gain: bool, moves: &mut MoveList) {
    if position.kings().any() {
        return;
    }
    position.for_each_offer(
        #[inline(always)]
        |mv| {
            let offered = R::play_unchecked(position, mv);
            let Captures::One(reply) = R::count_captures(&offered) else { return };
            let taken = R::play_unchecked(&offered, reply);
            if R::has_capture(&taken) && !(needs_gain && is_even_exchange::<R>(&taken, reply)) {
                moves.push(mv);
            }
        },
    );
}

/// Whether there is exactly one recapture, which wins no more than `reply` did, does not crown, and leaves the opponent
/// no capture.
#[inline(always)]
fn is_even_exchange<R: Ruleset>(position: &Position, reply: Move) -> bool {
    let Captures::One(recapture) = R::count_captures(position) else { return false };
    R::victims(recapture).count() <= R::victims(reply).count()
        && !position.crowns(recapture)
        && !R::has_capture(&R::play_unchecked(position, recapture))
}
