//! Iterative deepening, for the thread that leads and for those that help it. The normal game has an instance of the
//! search to itself, and the variants share another.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_board::{AnyVariant, NormalGame, Ruleset, Variant};
use damier_system::cpu::Cpu;

use super::endings::Guide;
use super::node::Node;
use super::root::RootMove;
use super::{Depth, Searcher, Shared, ThreadData};
use crate::time::{Stability, Timer};
use crate::transposition::{Entry, MoveHint};
use crate::{Line, MAX_DEPTH, Report};

/// Searches until a limit is reached, and then ends the helpers' searches.
pub(crate) fn lead(
    cpu: impl Cpu,
    shared: &Shared,
    thread: &mut ThreadData,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    if shared.game.variant() == Variant::Normal {
        lead_under::<_, NormalGame>(cpu, shared, thread, progress)
    } else {
        lead_under::<_, AnyVariant>(cpu, shared, thread, progress)
    }
}

fn lead_under<C: Cpu, R: Ruleset>(
    cpu: C,
    shared: &Shared,
    thread: &mut ThreadData,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    /// A forced move is searched only for a score and a reply to ponder on.
    const FORCED_MOVE_NODES: u64 = 4096;
    let _release_helpers = RaiseOnDrop(&shared.finished);
    let root = Node::<R>::root(shared.game);
    let timer = Timer::start(shared.limits, &root.position, shared.signals);
    let mut searcher = Searcher::new(cpu, shared, thread, Some(timer));
    let mut moves = searcher.root_moves(&root);
    if moves.is_empty() {
        return Report { has_won: root.final_score().is_win(), ..Report::default() };
    }
    if shared.limits.playing && moves.len() == 1 {
        searcher.node_limit = searcher.node_limit.min(FORCED_MOVE_NODES);
    }
    let guide = searcher.consult_tables(&root, &mut moves);
    let (mut completed, mut same_best) = (0, 0);
    for depth in 1..=shared.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
        let (last_best, last_score) = (moves[0].mv, moves[0].score());
        searcher.iterate(&root, &mut moves, &guide, depth);
        if searcher.stopped {
            break;
        }
        completed = depth;
        let report = searcher.report(&root, &moves, &guide, depth);
        progress(&report);
        same_best = if moves[0].mv == last_best { same_best + 1 } else { 0 };
        let stability = Stability {
            same_best,
            best_effort: moves[0].nodes as f64 / searcher.nodes as f64,
            score_drop: last_score.map_or(0, |last| last - report.score()),
        };
        if searcher.is_done(&report, moves.len(), stability) || guide.has_seen_enough(shared.limits, report.nodes) {
            break;
        }
    }
    searcher.report(&root, &moves, &guide, completed)
}

/// Fills the transposition table for the leader. Every other helper starts a ply deeper, so that they drift apart.
pub(crate) fn help(cpu: impl Cpu, shared: &Shared, thread: &mut ThreadData, rank: u32) {
    if shared.game.variant() == Variant::Normal {
        help_under::<_, NormalGame>(cpu, shared, thread, rank);
    } else {
        help_under::<_, AnyVariant>(cpu, shared, thread, rank);
    }
}

fn help_under<C: Cpu, R: Ruleset>(cpu: C, shared: &Shared, thread: &mut ThreadData, rank: u32) {
    let root = Node::<R>::root(shared.game);
    let mut searcher = Searcher::new(cpu, shared, thread, None);
    let mut moves = searcher.root_moves(&root);
    let guide = searcher.consult_tables(&root, &mut moves);
    for depth in 1 + rank % 2..=MAX_DEPTH {
        if !searcher.stopped {
            searcher.iterate(&root, &mut moves, &guide, depth);
        }
    }
    searcher.share_nodes();
}

/// Raises the flag on a panic too, which the helpers would otherwise wait out for ever.
struct RaiseOnDrop<'a>(&'a AtomicBool);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<C: Cpu, R: Ruleset> Searcher<'_, C, R> {
    fn root_moves(&mut self, root: &Node<R>) -> Vec<RootMove> {
        let mut moves = root.position.legal_moves().to_vec();
        let chosen = &self.shared.limits.search_moves;
        if moves.iter().any(|mv| chosen.contains(mv)) {
            moves.retain(|mv| chosen.contains(mv));
        }
        moves.sort_by_key(|&mv| Reverse(self.thread.history.at(root).merit(mv)));
        let hint = self.table.probe(root.table_key()).map(Entry::hint);
        moves.sort_by_key(|&mv| Some(MoveHint::of::<R>(mv)) != hint);
        moves.into_iter().map(|mv| RootMove { mv, line: None, nodes: 0 }).collect()
    }

    fn lines_wanted(&self, moves: &[RootMove]) -> usize {
        self.shared.limits.multi_pv.max(1).min(moves.len())
    }

    /// Each line is the best of the moves that the earlier lines have left.
    fn iterate(&mut self, root: &Node<R>, moves: &mut [RootMove], guide: &Guide, depth: u32) {
        self.root_depth = Depth::new(depth as i32);
        let wanted = self.lines_wanted(moves);
        for line in 0..wanted {
            let equals = guide.equals(&moves[line..]);
            self.find_best(root, &mut moves[line..line + equals]);
            if self.stopped {
                return;
            }
            moves[..=line].sort_by_key(|root_move| Reverse((guide.grade(root_move), root_move.score())));
        }
        let contenders = guide.contenders(moves);
        if contenders > wanted {
            self.find_best(root, &mut moves[wanted..contenders]);
        }
        guide.sort(moves);
    }

    fn is_done(&mut self, report: &Report, choices: usize, stability: Stability) -> bool {
        const FORCED_MOVE_DEPTH: u32 = 4;
        // Reductions can hide a quicker win for this many iterations.
        const DEPTH_PAST_THE_END: u32 = 8;
        let limits = self.shared.limits;
        let is_seen_to_the_end =
            |line: &Line| line.score.plies_to_end().is_some_and(|plies| report.depth >= plies + DEPTH_PAST_THE_END);
        limits.playing && choices == 1 && report.depth >= FORCED_MOVE_DEPTH
            || report.lines.iter().all(is_seen_to_the_end)
            || limits.soft_nodes.is_some_and(|limit| report.nodes >= limit)
            || self.timer.as_mut().is_some_and(|timer| timer.has_thought_enough(stability))
    }

    fn report(&mut self, root: &Node<R>, moves: &[RootMove], guide: &Guide, depth: u32) -> Report {
        let wanted = &moves[..self.lines_wanted(moves)];
        let mut lines: Vec<_> = wanted.iter().filter_map(|root_move| root_move.line.clone()).collect();
        if lines.is_empty() {
            lines.push(Line { score: self.evaluate_apart(*root), moves: vec![moves[0].mv] });
        }
        for line in &mut lines {
            guide.correct(line);
        }
        lines.sort_by_key(|line| Reverse(line.score));
        Report {
            depth,
            mean_depth: self.eval_plies as f64 / self.evals.max(1) as f64,
            nodes: self.share_nodes(),
            elapsed: self.timer.as_ref().map(Timer::elapsed).unwrap_or_default(),
            lines,
            has_won: false,
        }
    }
}
