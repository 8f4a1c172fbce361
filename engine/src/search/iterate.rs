//! Iterative deepening, for the main thread and the helpers (lazy SMP). The search is compiled twice: for the normal
//! game, and for all other variants.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_board::{AnyVariant, NormalGame, Ruleset, Variant};
use damier_system::cpu::Cpu;

use super::node::Node;
use super::root::RootMove;
use super::tablebases::TbRoot;
use super::{Depth, Searcher, Shared, ThreadData};
use crate::time::{Stability, Timer};
use crate::tt::{TtEntry, TtMove};
use crate::{Line, MAX_DEPTH, OnReport, Report};

/// Searches until a limit is reached, and then ends the helpers' searches.
pub(crate) fn main_search(cpu: impl Cpu, shared: &Shared, thread: &mut ThreadData, progress: OnReport) -> Report {
    if shared.game.variant() == Variant::Normal {
        main_search_with::<_, NormalGame>(cpu, shared, thread, progress)
    } else {
        main_search_with::<_, AnyVariant>(cpu, shared, thread, progress)
    }
}

fn main_search_with<C: Cpu, R: Ruleset>(
    cpu: C,
    shared: &Shared,
    thread: &mut ThreadData,
    progress: OnReport,
) -> Report {
    /// A forced move is searched only for a score and a reply to ponder on.
    const FORCED_MOVE_NODES: u64 = 4096;
    let _release_helpers = SetOnDrop(&shared.finished);
    let root = Node::<R>::root(shared.game);
    let timer = Timer::start(shared.limits, &root.position, shared.signals);
    let mut searcher = Searcher::new(cpu, shared, thread, Some(timer));
    let mut moves = searcher.root_moves(&root);
    if moves.is_empty() {
        return Report { has_won: root.terminal_score().is_win(), ..Report::default() };
    }
    if shared.limits.playing && moves.len() == 1 {
        searcher.node_limit = searcher.node_limit.min(FORCED_MOVE_NODES);
    }
    let tb_root = searcher.rank_root_moves(&root, &mut moves);
    let (mut completed, mut stable_iterations) = (0, 0);
    for depth in 1..=shared.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
        let (last_best, last_score) = (moves[0].mv, moves[0].score());
        searcher.iterate(&root, &mut moves, &tb_root, depth);
        if searcher.stopped {
            break;
        }
        completed = depth;
        let report = searcher.report(&root, &moves, &tb_root, depth);
        progress(&report);
        stable_iterations = if moves[0].mv == last_best { stable_iterations + 1 } else { 0 };
        let stability = Stability {
            stable_iterations,
            best_effort: moves[0].nodes as f64 / searcher.nodes as f64,
            score_drop: last_score.map_or(0, |last| last - report.score()),
        };
        if searcher.is_done(&report, moves.len(), stability) || tb_root.is_node_cap_reached(shared.limits, report.nodes)
        {
            break;
        }
    }
    searcher.report(&root, &moves, &tb_root, completed)
}

/// Fills the transposition table for the main thread. Every other helper starts a ply deeper, so that they drift apart.
pub(crate) fn helper_search(cpu: impl Cpu, shared: &Shared, thread: &mut ThreadData, thread_index: u32) {
    if shared.game.variant() == Variant::Normal {
        helper_search_with::<_, NormalGame>(cpu, shared, thread, thread_index);
    } else {
        helper_search_with::<_, AnyVariant>(cpu, shared, thread, thread_index);
    }
}

fn helper_search_with<C: Cpu, R: Ruleset>(cpu: C, shared: &Shared, thread: &mut ThreadData, thread_index: u32) {
    let root = Node::<R>::root(shared.game);
    let mut searcher = Searcher::new(cpu, shared, thread, None);
    let mut moves = searcher.root_moves(&root);
    let tb_root = searcher.rank_root_moves(&root, &mut moves);
    for depth in 1 + thread_index % 2..=MAX_DEPTH {
        if !searcher.stopped {
            searcher.iterate(&root, &mut moves, &tb_root, depth);
        }
    }
    searcher.flush_nodes();
}

/// Sets a flag when it is dropped, so that the helpers stop even if the main thread panics.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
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
        moves.sort_by_key(|&mv| Reverse(self.thread.history.at(root).score(mv)));
        let tt_move = self.tt.probe(root.tt_key()).map(TtEntry::tt_move);
        moves.sort_by_key(|&mv| Some(TtMove::of::<R>(mv)) != tt_move);
        moves.into_iter().map(|mv| RootMove { mv, line: None, nodes: 0 }).collect()
    }

    fn multi_pv(&self, moves: &[RootMove]) -> usize {
        self.shared.limits.multi_pv.max(1).min(moves.len())
    }

    /// One iteration. With `MultiPV`, each line is the best of the moves that the earlier lines have left.
    fn iterate(&mut self, root: &Node<R>, moves: &mut [RootMove], tb_root: &TbRoot, depth: u32) {
        self.root_depth = Depth::new(depth as i32);
        let wanted = self.multi_pv(moves);
        for line in 0..wanted {
            let count = tb_root.equally_ranked(&moves[line..]);
            self.aspiration_search(root, &mut moves[line..line + count]);
            if self.stopped {
                return;
            }
            moves[..=line].sort_by_key(|root_move| Reverse((tb_root.rank(root_move), root_move.score())));
        }
        let contenders = tb_root.contenders(moves);
        if contenders > wanted {
            self.aspiration_search(root, &mut moves[wanted..contenders]);
        }
        tb_root.sort(moves);
    }

    fn is_done(&mut self, report: &Report, choices: usize, stability: Stability) -> bool {
        const FORCED_MOVE_DEPTH: u32 = 4;
        // Reductions can hide a quicker win for this many iterations.
        const EXTRA_DEPTH_AFTER_MATE: u32 = 8;
        let limits = self.shared.limits;
        let is_mate_confirmed =
            |line: &Line| line.score.plies_to_end().is_some_and(|plies| report.depth >= plies + EXTRA_DEPTH_AFTER_MATE);
        limits.playing && choices == 1 && report.depth >= FORCED_MOVE_DEPTH
            || report.lines.iter().all(is_mate_confirmed)
            || limits.soft_nodes.is_some_and(|limit| report.nodes >= limit)
            || self.timer.as_mut().is_some_and(|timer| timer.is_past_optimum(stability))
    }

    fn report(&mut self, root: &Node<R>, moves: &[RootMove], tb_root: &TbRoot, depth: u32) -> Report {
        let wanted = &moves[..self.multi_pv(moves)];
        let mut lines: Vec<_> = wanted.iter().filter_map(|root_move| root_move.line.clone()).collect();
        if lines.is_empty() {
            lines.push(Line { score: self.evaluate_cold(*root), moves: vec![moves[0].mv] });
        }
        for line in &mut lines {
            tb_root.apply_tb_score(line);
        }
        lines.sort_by_key(|line| Reverse(line.score));
        Report {
            depth,
            mean_depth: self.eval_plies as f64 / self.evals.max(1) as f64,
            nodes: self.flush_nodes(),
            elapsed: self.timer.as_ref().map(Timer::elapsed).unwrap_or_default(),
            lines,
            has_won: false,
        }
    }
}
