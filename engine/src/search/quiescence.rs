//! Beyond the horizon: captures, answers to threats and sacrifices, until the position can be evaluated.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{Captures, Move, MoveList, Position, Ruleset};
use damier_system::cpu::Cpu;

use super::node::{Node, Window};
use super::{Depth, Searcher};
use crate::Score;

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    #[inline(always)]
    pub(super) fn search_horizon(&mut self, node: &mut Node<R>, window: Window) -> Score {
        // During king moves, a score depends on the way to the position.
        let key = (node.counters.king_plies() == 0).then(|| node.table_key());
        if let Some(score) = key.and_then(|key| self.thread.leaves.probe(key, window)) {
            self.enter(node);
            return score;
        }
        let score = self.start_quiescence(node, window);
        if let Some(key) = key.filter(|_| !self.stopped) {
            self.thread.leaves.store(key, window, score);
        }
        score
    }

    /// Among many kings, captures and threats branch almost without end. So all that follows one node at the horizon
    /// shares a budget, past which no threat is answered and only the first capture is followed.
    #[inline(always)]
    pub(super) fn start_quiescence(&mut self, node: &mut Node<R>, window: Window) -> Score {
        const BUDGET: u64 = 1000;
        let outer_limit = self.quiescence_limit;
        self.quiescence_limit = outer_limit.min(self.nodes + BUDGET);
        let score = self.quiesce(node, window, !node.ends_exchange);
        self.quiescence_limit = outer_limit;
        score
    }

    #[inline(always)]
    fn quiesce(&mut self, node: &mut Node<R>, window: Window, answers_threat: bool) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.visit_beyond_horizon(node, window, answers_threat);
                score
            },
        )
    }

    #[inline(always)]
    fn visit_beyond_horizon(
        &mut self,
        node: &mut Node<R>,
        window: Window,
        answers_threat: bool,
    ) -> ControlFlow<Score, Score> {
        self.enter(node);
        self.apply_draw_rules(node)?;
        self.stop_at_longest_line(node)?;
        let mut moves = MoveList::new();
        let mut floor = -Score::INFINITE;
        if node.must_capture {
            R::captures_into(&node.position, &mut moves);
        } else {
            if !node.has_move() {
                return Break(node.final_score());
            }
            self.probe_tables(node)?;
            if !node.trusts_material() {
                return Break(self.static_eval(node, window));
            }
            let is_threatened = node.is_threatened();
            if is_threatened && answers_threat && self.may_extend(node) && self.nodes < self.quiescence_limit {
                return Break(self.search(node, window, Depth::ONE));
            }
            floor = self.static_eval(node, window);
            if floor >= window.beta || is_threatened || floor + self.tuning.sacrifice_margin <= window.alpha {
                return Break(floor);
            }
            let needs_a_man = floor + self.tuning.exchange_margin <= window.alpha;
            add_sacrifices::<R>(&node.position, needs_a_man, &mut moves);
        }
        Continue(self.best_of(node, window, &moves, floor))
    }

    /// The best score among the moves, or `floor` if none beats it.
    #[inline(always)]
    fn best_of(&mut self, node: &Node<R>, mut window: Window, moves: &[Move], floor: Score) -> Score {
        let mut best = floor;
        for &mv in moves {
            window.alpha = window.alpha.max(best);
            let mut child = node.child_beyond_horizon(mv);
            self.pass_to(node, &child);
            let window_there = node.facing(&child, window);
            let score = self.quiesce(&mut child, window_there, false);
            let score = node.facing(&child, score);
            best = best.max(score);
            if score >= window.beta || self.stopped {
                break;
            }
            if score > window.alpha {
                self.extend_line(node.ply(), mv, child.ply());
            }
            if self.nodes >= self.quiescence_limit {
                break;
            }
        }
        best
    }
}

/// Adds the moves that give a man where the opponent must take it and we then take back: exchanges and the simplest
/// shots. With kings on the board they are too many to be worth it.
#[inline(always)]
fn add_sacrifices<R: Ruleset>(position: &Position, needs_a_man: bool, moves: &mut MoveList) {
    if position.kings().any() {
        return;
    }
    position.for_each_offer(
        #[inline(always)]
        |mv| {
            let offered = R::play_unchecked(position, mv);
            let Captures::One(reply) = R::count_captures(&offered) else { return };
            let taken = R::play_unchecked(&offered, reply);
            if R::has_capture(&taken) && !(needs_a_man && is_mere_exchange::<R>(&taken, reply)) {
                moves.push(mv);
            }
        },
    );
}

/// Whether the one way to take back after `reply` gains nothing, and ends the captures.
#[inline(always)]
fn is_mere_exchange<R: Ruleset>(position: &Position, reply: Move) -> bool {
    let Captures::One(back) = R::count_captures(position) else { return false };
    R::victims(back).count() <= R::victims(reply).count()
        && !position.crowns(back)
        && !R::has_capture(&R::play_unchecked(position, back))
}
