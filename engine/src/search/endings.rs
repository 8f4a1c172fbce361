//! The endgame tables inside the search.
//!
//! Below the root, a probe settles a node. If the root itself is in the tables, they grade its moves instead, and a
//! search without probes chooses among the best: it finds quick finishes, and sets problems in drawn positions.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};

use damier_board::{Game, Move};
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::Node;
use super::root::RootMove;
use crate::endgame::{Ending, Outcome, Tablebases};
use crate::{Limits, Line, Score};

impl<C: Cpu> Searcher<'_, C> {
    /// Called at every node below the root, quiescence included, where the side to move has no capture.
    #[inline(always)]
    pub(super) fn probe_tables(&mut self, node: &Node) -> ControlFlow<Score> {
        if node.position.occupied().count() > self.probed_pieces {
            return Continue(());
        }
        match self.shared.tables.probe_with_rules(&node.position, node.counters) {
            None => Continue(()),
            Some(Outcome::Draw) => Break(Score::DRAW),
            Some(Outcome::Win) => Break(Score::table_win_in(node.ply())),
            Some(Outcome::Loss) if node.position.has_move() => Break(-Score::table_win_in(node.ply())),
            Some(Outcome::Loss) => Break(node.loss()),
        }
    }

    /// Puts the moves that the tables like best in front.
    pub(super) fn consult_tables(&mut self, root: &Node, moves: &mut [RootMove]) -> Guide {
        let guide = Guide::new(self.shared.tables, self.shared.game, root, moves);
        if guide.knows_the_root() {
            self.probed_pieces = 0;
            guide.sort(moves);
        }
        guide
    }
}

/// How good a root move is known to be. The search's score only orders moves of one grade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Grade {
    outcome: Outcome,
    /// A win that the search has seen to its end.
    finish: Option<Score>,
    progress: i32,
}

/// What the tables say of the root's moves; nothing, unless they know them all.
pub(super) struct Guide {
    endings: Vec<(Move, Ending)>,
    /// Once a position has recurred, only the tables' distance is sure to lead past a third time.
    may_leave_the_path: bool,
}

impl Guide {
    fn new(tables: &Tablebases, game: &Game, root: &Node, moves: &[RootMove]) -> Self {
        let ending = |mv: Move| Some((mv, tables.ending_after(&root.position, root.counters, mv)?));
        let is_covered = root.position.occupied().count() <= tables.max_pieces();
        let endings = is_covered.then(|| moves.iter().map(|root_move| ending(root_move.mv)).collect()).flatten();
        let can_recur = &game.keys()[game.moves().len() - root.counters.king_plies() as usize..];
        let has_recurred = (0..can_recur.len()).any(|ply| can_recur[..ply].contains(&can_recur[ply]));
        Self { endings: endings.unwrap_or_default(), may_leave_the_path: !has_recurred }
    }

    fn knows_the_root(&self) -> bool {
        !self.endings.is_empty()
    }

    fn ending(&self, mv: Move) -> Option<Ending> {
        self.endings.iter().find(|(known, _)| *known == mv).map(|&(_, ending)| ending)
    }

    pub fn grade(&self, root_move: &RootMove) -> Option<Grade> {
        // A man's move that comes this soon anyway says nothing of how long the game will last.
        const TELLING_DISTANCE: i32 = 4;
        let ending = self.ending(root_move.mv)?;
        let (outcome, progress) = ending.merit();
        let may_finish = self.may_finish_sooner(root_move.mv);
        Some(Grade {
            outcome,
            finish: root_move.score().filter(|score| may_finish && score.is_win() && score.plies_to_end().is_some()),
            progress: if outcome == Outcome::Loss && !ending.to_the_end {
                progress.max(TELLING_DISTANCE)
            } else {
                progress
            },
        })
    }

    /// Whether the move wins, and the tables do not say how soon the game then ends.
    fn may_finish_sooner(&self, mv: Move) -> bool {
        self.may_leave_the_path
            && self.ending(mv).is_some_and(|ending| ending.outcome == Outcome::Win && !self.is_exact())
    }

    /// Whether the best move's distance is to the end of the game, so that no search can better it.
    fn is_exact(&self) -> bool {
        self.endings.iter().any(|(_, ending)| ending.outcome == Outcome::Win && ending.to_the_end)
    }

    pub fn sort(&self, moves: &mut [RootMove]) {
        if self.knows_the_root() {
            moves.sort_by_key(|root_move| Reverse(self.grade(root_move)));
        }
    }

    /// How many of the sorted moves are as good as the first.
    pub fn equals(&self, moves: &[RootMove]) -> usize {
        moves.iter().take_while(|root_move| self.grade(root_move) == self.grade(&moves[0])).count()
    }

    /// How many of the sorted moves could still turn out to win sooner than those before them.
    pub fn contenders(&self, moves: &[RootMove]) -> usize {
        moves.iter().take_while(|root_move| self.may_finish_sooner(root_move.mv)).count()
    }

    /// The result is certain, so the choice among equals is worth only a little work.
    pub fn has_seen_enough(&self, limits: &Limits, nodes: u64) -> bool {
        self.knows_the_root() && nodes >= if limits.playing { 50_000 } else { 2_000_000 }
    }

    /// Replaces the search's estimate by the tables' result.
    pub fn correct(&self, line: &mut Line) {
        let Some(ending) = self.ending(line.moves[0]) else { return };
        let for_the_winner = |found: Score| match found.plies_to_end() {
            _ if ending.to_the_end => Score::win_in(ending.plies as usize),
            Some(_) if found.is_win() => found,
            _ => Score::table_win_in(ending.plies as usize),
        };
        line.score = match ending.outcome {
            Outcome::Win => for_the_winner(line.score),
            Outcome::Draw => Score::DRAW,
            Outcome::Loss => -for_the_winner(-line.score),
        };
    }
}
