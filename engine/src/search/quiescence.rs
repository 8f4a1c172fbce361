//! Beyond the horizon: captures, answers to threats and sacrifices, until the position can be evaluated.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{Move, MoveList, Position};
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::{Node, Window};
use crate::Score;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn search_horizon(&mut self, node: &Node, window: Window) -> Score {
        // During king moves, a score depends on the way to the position.
        let key = (node.counters.king_plies() == 0).then(|| node.table_key());
        if let Some(score) = key.and_then(|key| self.memory.leaves.probe(key, window)) {
            self.enter(node);
            return score;
        }
        let score = self.quiesce(node, window, 0);
        if let Some(key) = key.filter(|_| !self.stopped) {
            self.memory.leaves.store(key, window, score);
        }
        score
    }

    /// `beyond` counts the plies since the horizon.
    #[inline(always)]
    pub(super) fn quiesce(&mut self, node: &Node, window: Window, beyond: u32) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.visit_beyond_horizon(node, window, beyond);
                score
            },
        )
    }

    #[inline(always)]
    fn visit_beyond_horizon(&mut self, node: &Node, window: Window, beyond: u32) -> ControlFlow<Score, Score> {
        self.enter(node);
        self.apply_draw_rules(node)?;
        self.stop_at_longest_line(node)?;
        let mut moves = MoveList::new();
        node.position.captures_into(&mut moves);
        let (node, mut floor) = (&mut { *node }, -Score::INFINITE);
        if moves.is_empty() {
            if !node.position.has_move() {
                return Break(node.loss());
            }
            self.probe_tables(node)?;
            let is_threatened = node.is_threatened();
            if is_threatened && beyond == 0 && self.may_extend(node) {
                return Break(self.search(node, window, 1));
            }
            floor = self.appraise(node, window);
            if floor >= window.beta || is_threatened || floor + self.tuning.sacrifice_margin <= window.alpha {
                return Break(floor);
            }
            let needs_a_man = floor + self.tuning.exchange_margin <= window.alpha;
            add_sacrifices(&node.position, needs_a_man, &mut moves);
        }
        Continue(self.best_of(node, window, beyond, &moves, floor))
    }

    /// The best score among the moves, or `floor` if none beats it.
    #[inline(always)]
    fn best_of(&mut self, node: &Node, mut window: Window, beyond: u32, moves: &[Move], floor: Score) -> Score {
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
        }
        best
    }
}

/// Adds the moves that give a man where the opponent must take it and we then take back: exchanges and the simplest
/// shots. With kings on the board they are too many to be worth it.
#[inline(always)]
fn add_sacrifices(position: &Position, needs_a_man: bool, moves: &mut MoveList) {
    if position.kings().any() {
        return;
    }
    let mut captures = MoveList::new();
    position.for_each_offer(
        #[inline(always)]
        |mv| {
            let offered = position.play_unchecked(mv);
            offered.captures_into(&mut captures);
            let [reply] = captures[..] else { return };
            let taken = offered.play_unchecked(reply);
            if taken.has_capture() && !(needs_a_man && is_mere_exchange(&taken, reply, &mut captures)) {
                moves.push(mv);
            }
        },
    );
}

/// Whether the one way to take back after `reply` gains nothing, and ends the captures.
#[inline(always)]
fn is_mere_exchange(position: &Position, reply: Move, captures: &mut MoveList) -> bool {
    position.captures_into(captures);
    let [back] = captures[..] else { return false };
    back.victims().count() <= reply.victims().count()
        && !position.crowns(back)
        && !position.play_unchecked(back).has_capture()
}
