//! Grows an opening book by drop-out expansion.
//!
//! To expand a position is to score each of its moves with a search. Scores are backed up by negamax, and the positions
//! expanded next are those that are cheapest to reach, where each ply has a price and so has what its move concedes.
//! Good lines thus grow deep, and bad ones drop out early. The book's file is all the state there is.

mod expand;
mod graph;
mod seeds;

use damier_board::Position;
use damier_engine::book::{Book, Entry};
use damier_engine::{Config, EngineError, Signals};
use dashmap::DashMap;

use expand::Workers;
pub use seeds::Seeds;

type Entries = DashMap<Position, Entry>;

/// A position to expand, with the ply at which it was reached.
type Leaf = (Position, u8);

#[derive(Clone)]
pub struct Plan {
    pub root: Position,
    /// The size that the book is to reach.
    pub positions: usize,
    /// A position's search begins no iteration after this many nodes.
    pub nodes: u64,
    pub threads: usize,
    /// That of each thread.
    pub engine: Config,
}

/// A book in the making. The same plan, seeds and first book give the same result with any number of threads.
pub struct Builder {
    plan: Plan,
    entries: Entries,
    workers: Workers,
    seeds: Seeds,
    /// The games' positions that are yet to be expanded, with the most played last.
    unexpanded_seeds: Vec<Leaf>,
}

impl Builder {
    /// Goes on from `book`. If there are seeds, their counts replace those that it has.
    pub fn new(plan: Plan, book: &Book, seeds: Seeds) -> Result<Self, EngineError> {
        let entries: Entries = book.entries().collect();
        if seeds.games() > 0 {
            entries.alter_all(|position, entry| seeds.counted(position, entry));
        }
        let mut unexpanded_seeds = seeds.least_played_first();
        unexpanded_seeds.retain(|(position, _)| !entries.contains_key(position));
        Ok(Self { workers: Workers::new(&plan)?, plan, entries, seeds, unexpanded_seeds })
    }

    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    /// Expands one batch of positions, and calls `expanded` after each. Returns false when there is no more to do:
    /// the book has its size, no line can go on, or `signals` have stopped it.
    pub fn grow(&mut self, signals: &Signals, expanded: &(dyn Fn() + Sync)) -> bool {
        // Small batches follow the scores closely, and large ones save walks through the whole book.
        let size = (self.positions() / 64).max(16).min(self.plan.positions.saturating_sub(self.positions()));
        let mut batch = self.unexpanded_seeds.split_off(self.unexpanded_seeds.len().saturating_sub(size));
        if batch.is_empty() {
            batch = graph::cheapest_leaves(&self.entries, self.plan.root, size);
        }
        self.workers.expand(&batch, signals, &|position, entry| {
            self.entries.insert(position, self.seeds.counted(&position, entry));
            expanded();
        });
        graph::back_up(&self.entries);
        !batch.is_empty() && !signals.is_stopped()
    }

    /// The file of the book as it stands.
    pub fn file(&self) -> Vec<u8> {
        graph::shorten_plies(&self.entries, self.plan.root);
        Book::file_of(self.plan.root.variant(), self.entries.iter().map(|item| (*item.key(), item.value().clone())))
    }
}
