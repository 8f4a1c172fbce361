//! The root: its moves keep their scores and lines from one iteration to the next.

use damier_board::{Move, Ruleset};
use damier_system::cpu::Cpu;

use super::node::{Node, Window, play_forced_captures};
use super::pvs::SearchParams;
use super::{Depth, Searcher};
use crate::{Line, Score};

#[derive(Clone, Debug)]
pub(super) struct RootMove {
    pub mv: Move,
    /// From the last search in which this move beat alpha.
    pub line: Option<Line>,
    pub nodes: u64,
}

impl RootMove {
    pub fn score(&self) -> Option<Score> {
        self.line.as_ref().map(|line| line.score)
    }
}

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    /// Brings the best of `moves` to the front, with aspiration windows that widen until one contains its score.
    pub(super) fn aspiration_search(&mut self, root: &Node<R>, moves: &mut [RootMove]) {
        const FIRST_NARROW_DEPTH: Depth = Depth::new(4);
        const WIDEST_MARGIN: i32 = 500;
        let mut margin = self.tuning.aspiration_window;
        let expected = moves[0].score().filter(|score| self.root_depth >= FIRST_NARROW_DEPTH && !score.is_decisive());
        let mut window = expected.map_or(Window::FULL, |score| Window { alpha: score - margin, beta: score + margin });
        loop {
            let score = self.search_root(root, moves, window);
            if self.stopped || window.contains(score) {
                return;
            }
            margin *= 2;
            if margin > WIDEST_MARGIN || score.is_decisive() {
                window = Window::FULL;
            } else if score <= window.alpha {
                window.alpha = score - margin;
            } else {
                window.beta = score + margin;
            }
        }
    }

    /// A move that beats alpha goes to the front at once, so an unfinished iteration still counts.
    fn search_root(&mut self, root: &Node<R>, moves: &mut [RootMove], mut window: Window) -> Score {
        self.enter_node(root);
        let params = SearchParams::new(window, self.root_depth);
        let adjustment = self.node_reduction(root, params);
        let mut best = -Score::INFINITE;
        for index in 0..moves.len() {
            let (mv, nodes_before) = (moves[index].mv, self.nodes);
            let mut child = root.child(mv);
            let late = SearchParams { window, ..params };
            let reduction = (index > 0).then(|| self.reduction(root, &mut child, late, mv, index, adjustment));
            let score = self.search_move(root, &mut child, window, params.depth - 1, reduction);
            moves[index].nodes += self.nodes - nodes_before;
            if self.stopped {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                self.update_pv(0, mv, child.ply());
                // A fail high leaves no PV beyond the move itself, so the move's earlier line is kept.
                let earlier = moves[index].line.take().filter(|_| score >= window.beta);
                let line = earlier.map_or_else(|| with_forced_captures(root, &self.thread.pv[0]), |line| line.moves);
                moves[index].line = Some(Line { score, moves: line });
                moves[..=index].rotate_right(1);
                if score >= window.beta {
                    break;
                }
                window.alpha = score;
            }
        }
        best
    }
}

/// Puts back the forced captures that the search plays through and leaves out of its PV.
fn with_forced_captures<R: Ruleset>(root: &Node<R>, choices: &[Move]) -> Vec<Move> {
    let (mut position, mut line) = (root.position, Vec::with_capacity(2 * choices.len()));
    for &mv in choices {
        line.push(mv);
        position = R::play_unchecked(&position, mv);
        play_forced_captures::<R>(&mut position, |capture| line.push(capture));
    }
    line
}
