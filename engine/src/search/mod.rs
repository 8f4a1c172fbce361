//! The search: iterative deepening and principal variation search. Threads share only the transposition table.

mod appraisal;
mod draws;
mod endings;
mod history;
mod iterate;
mod leaves;
mod moves;
mod node;
mod ordering;
mod pruning;
mod quiescence;
mod root;
mod visit;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use damier_board::{Game, Key, Move};
use damier_system::cpu::Cpu;

use self::history::History;
pub(crate) use self::iterate::{help, lead};
use self::leaves::Leaves;
use self::node::Node;
use crate::endgame::Tablebases;
use crate::network::{Evaluator, Network};
use crate::time::Timer;
use crate::transposition::TableView;
use crate::tuning::Tuning;
use crate::{Limits, Signals};

/// No line is followed further than this.
const MAX_PLY: usize = 127;

/// What all the threads of one search have in common.
pub(crate) struct Shared<'a> {
    game: &'a Game,
    limits: &'a Limits,
    signals: &'a Signals,
    table: TableView<'a>,
    tables: &'a Tablebases,
    tuning: Tuning,
    nodes: AtomicU64,
    finished: AtomicBool,
}

impl<'a> Shared<'a> {
    pub fn new(
        game: &'a Game,
        limits: &'a Limits,
        signals: &'a Signals,
        table: TableView<'a>,
        tables: &'a Tablebases,
        tuning: Tuning,
    ) -> Self {
        Self {
            game,
            limits,
            signals,
            table,
            tables,
            tuning,
            nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

/// What one thread keeps between searches. The alignment keeps each thread's writes off its neighbour's cache lines.
#[repr(align(128))]
pub(crate) struct Memory {
    evaluator: Evaluator,
    history: History,
    leaves: Leaves,
    /// The best line from each ply.
    lines: Box<[Vec<Move>; MAX_PLY + 2]>,
    /// The keys of the game's positions that can recur, then those of the line being searched.
    keys: Vec<Key>,
}

impl Memory {
    pub fn new(network: Arc<Network>) -> Self {
        let lines = Box::new(std::array::from_fn(|_| Vec::new()));
        Self {
            evaluator: Evaluator::new(network),
            history: History::new(),
            leaves: Leaves::new(),
            lines,
            keys: Vec::new(),
        }
    }

    pub fn forget(&mut self) {
        self.history.clear();
        self.leaves.clear();
    }
}

/// One thread's search. Its methods, one step of a node each, are spread over this module's files.
struct Searcher<'a, C> {
    cpu: C,
    shared: &'a Shared<'a>,
    // Copies from `shared`, to spare the hot path a pointer.
    table: TableView<'a>,
    tuning: Tuning,
    memory: &'a mut Memory,
    /// Only the leading thread watches the limits.
    timer: Option<Timer<'a>>,
    /// Where the root's key stands in `memory.keys`.
    root_index: usize,
    /// Positions with at most this many pieces are looked up; none if the tables settle the root.
    probed_pieces: u32,
    /// The iteration under way.
    root_depth: i32,
    nodes: u64,
    /// The part of `nodes` that is already in the shared count.
    nodes_shared: u64,
    next_poll: u64,
    appraisals: u64,
    appraisal_plies: u64,
    /// Once this is set, every score returned is meaningless and nothing may be remembered.
    stopped: bool,
}

impl<'a, C: Cpu> Searcher<'a, C> {
    const POLL_INTERVAL: u64 = 1024;
    /// The first iteration is allowed this much whatever the limits say, so that the move is not blind.
    const GRACE_NODES: u64 = 4096;

    fn new(cpu: C, shared: &'a Shared<'a>, memory: &'a mut Memory, timer: Option<Timer<'a>>) -> Self {
        let root_index = draws::load_history(&mut memory.keys, shared.game);
        Self {
            cpu,
            shared,
            table: shared.table,
            tuning: shared.tuning,
            memory,
            timer,
            root_index,
            probed_pieces: shared.tables.max_pieces(),
            root_depth: 0,
            nodes: 0,
            nodes_shared: 0,
            next_poll: 0,
            appraisals: 0,
            appraisal_plies: 0,
            stopped: false,
        }
    }

    /// Counts a node and begins its line.
    #[inline(always)]
    fn enter(&mut self, node: &Node) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.memory.lines[node.ply()].clear();
    }

    #[cold]
    fn poll(&mut self) {
        let all_nodes = self.share_nodes();
        let nodes_left = self.shared.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(all_nodes));
        self.next_poll = self.nodes + nodes_left.clamp(1, Self::POLL_INTERVAL);
        self.stopped |= match &mut self.timer {
            None => self.shared.finished.load(Relaxed),
            Some(_) if self.root_depth <= 1 && self.nodes < Self::GRACE_NODES => false,
            Some(timer) => nodes_left == 0 || self.shared.signals.is_stopped() || timer.is_out_of_time(),
        };
    }

    /// Adds this thread's new nodes to the shared count, and returns that count.
    fn share_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }

    /// Makes `mv`, followed by the line of the node it leads to, the best line from `ply`.
    #[inline(never)]
    fn extend_line(&mut self, ply: usize, mv: Move) {
        if let [line, rest, ..] = &mut self.memory.lines[ply..] {
            line.clear();
            line.push(mv);
            line.extend_from_slice(rest);
        }
    }
}
