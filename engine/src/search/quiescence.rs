//! Beyond the horizon: captures, answers to threats and sacrifices, until the position can be evaluated.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{Move, MoveList, Position, Ruleset};
use damier_system::cpu::Cpu;

use super::node::{Node, Window};
use super::{Depth, Searcher};
use crate::Score;

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    #[inline(always)]
    pub(super) fn search_horizon(&mut self, node: &Node<R>, window: Window) -> Score {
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
    pub(super) fn start_quiescence(&mut self, node: &Node<R>, window: Window) -> Score {
        const BUDGET: u64 = 1000;
        let outer_limit = self.quiescence_limit;
        self.quiescence_limit = outer_limit.min(self.nodes + BUDGET);
        let score = self.quiesce(node, window, 0);
        self.quiescence_limit = outer_limit;
        score
    }

    /// `beyond` counts the plies since the horizon.
    #[inline(always)]
    fn quiesce(&mut self, node: &Node<R>, window: Window, beyond: u32) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.visit_beyond_horizon(node, window, beyond);
                score
            },
        )
    }

    #[inline(always)]
    fn visit_beyond_horizon(&mut self, node: &Node<R>, window: Window, beyond: u32) -> ControlFlow<Score, Score> {
        self.enter(node);
        self.apply_draw_rules(node)?;
        self.stop_at_longest_line(node)?;
        let mut moves = MoveList::new();
        R::captures_into(&node.position, &mut moves);
        let (node, mut floor) = (&mut { *node }, -Score::INFINITE);
        if moves.is_empty() {
            if !node.has_move() {
                return Break(node.final_score());
            }
            self.probe_tables(node)?;
            if !node.trusts_material() {
                return Break(self.static_eval(node, window));
            }
            let is_threatened = node.is_threatened();
            if is_threatened && beyond == 0 && self.may_extend(node) && self.nodes < self.quiescence_limit {
                return Break(self.search(node, window, Depth::ONE));
            }
            floor = self.static_eval(node, window);
            if floor >= window.beta || is_threatened || floor + self.tuning.sacrifice_margin <= window.alpha {
                return Break(floor);
            }
            let needs_a_man = floor + self.tuning.exchange_margin <= window.alpha;
            add_sacrifices::<R>(&node.position, needs_a_man, &mut moves);
        }
        Continue(self.best_of(node, window, beyond, &moves, floor))
    }

    /// The best score among the moves, or `floor` if none beats it.
    #[inline(always)]
    fn best_of(&mut self, node: &Node<R>, mut window: Window, beyond: u32, moves: &[Move], floor: Score) -> Score {
        let mut best = floor;
        for &mv in moves {
            window.alpha = window.alpha.max(best);
            let score = -self.quiesce(&node.child_beyond_horizon(mv), -window, beyond + 1);
            best = best.max(score);
            if score >= window.beta || self.stopped {
                break;
            }
            if score > window.alpha {
                self.extend_line(node.ply(), mv);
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
    let mut captures = MoveList::new();
    position.for_each_offer(
        #[inline(always)]
        |mv| {
            let offered = R::play_unchecked(position, mv);
            R::captures_into(&offered, &mut captures);
            let [reply] = captures[..] else { return };
            let taken = R::play_unchecked(&offered, reply);
            if R::has_capture(&taken) && !(needs_a_man && is_mere_exchange::<R>(&taken, reply, &mut captures)) {
                moves.push(mv);
            }
        },
    );
}

/// Whether the one way to take back after `reply` gains nothing, and ends the captures.
#[inline(always)]
fn is_mere_exchange<R: Ruleset>(position: &Position, reply: Move, captures: &mut MoveList) -> bool {
    R::captures_into(position, captures);
    let [back] = captures[..] else { return false };
    R::victims(back).count() <= R::victims(reply).count()
        && !position.crowns(back)
        && !R::has_capture(&R::play_unchecked(position, back))
}
