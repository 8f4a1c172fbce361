//! Beyond the horizon: captures, answers to threats and sacrifices, until the position can be evaluated.

use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{Move, MoveList, Position};
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::{Node, Window};
use crate::Score;

impl<C: Cpu> Searcher<'_, C> {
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
        let mut floor = -Score::INFINITE;
        if moves.is_empty() {
            if !node.position.has_move() {
                return Break(node.loss());
            }
            self.probe_tables(node)?;
            let is_threatened = node.is_threatened();
            if is_threatened && beyond == 0 && self.may_extend(node) {
                return Break(self.search(node, window, 1));
            }
            floor = self.evaluate(node);
            if floor >= window.beta || is_threatened || floor + self.tuning.sacrifice_margin <= window.alpha {
                return Break(floor);
            }
            add_sacrifices(&node.position, &mut moves);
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
fn add_sacrifices(position: &Position, moves: &mut MoveList) {
    if position.kings().any() {
        return;
    }
    let mut replies = MoveList::new();
    position.for_each_quiet_move(
        #[inline(always)]
        |mv| {
            let offered = position.play_unchecked(mv);
            offered.captures_into(&mut replies);
            if let [reply] = replies[..]
                && offered.play_unchecked(reply).has_capture()
            {
                moves.push(mv);
            }
        },
    );
}
