//! Grows an opening book by drop-out expansion.
//!
//! To expand a position is to score each of its moves with a search. Scores are backed up by negamax, and the positions
//! expanded next are those that are cheapest to reach from the root. Each move on the way costs a fixed amount, and
//! more the further it is from the best. Good lines thus grow deep, and bad ones drop out early. A build resumes
//! from the book's file alone.

mod expand;
mod graph;
mod seeds;

use std::collections::HashSet;

use damier_board::Position;
use damier_engine::book::{Book, Entry};
use damier_engine::{Config, EngineError, Signals};
use dashmap::DashMap;

use expand::Workers;
pub use seeds::SeedGames;

type Entries = DashMap<Position, Entry>;

/// A position to expand, with the ply at which it was reached.
type Leaf = (Position, u8);

#[derive(Clone)]
pub struct BookConfig {
    pub root: Position,
    /// The positions of the lines that get a head start.
    pub main_lines: HashSet<Position>,
    /// The target size of the book, in positions.
    pub positions: usize,
    /// The soft node limit of each position's search: no iteration begins after this many.
    pub nodes: u64,
    pub threads: usize,
    /// The configuration of each thread's engine.
    pub engine: Config,
}

/// Builds a book. The same configuration, seed games and starting book give the same result with any number of threads.
pub struct Builder {
    config: BookConfig,
    entries: Entries,
    workers: Workers,
    seeds: SeedGames,
    /// The positions of the seed games that are not yet expanded, with the most played last.
    unexpanded_seeds: Vec<Leaf>,
}

impl Builder {
    /// Continues from `book`. If there are seed games, their win, draw and loss counts replace those in the book.
    pub fn new(config: BookConfig, book: &Book, seeds: SeedGames) -> Result<Self, EngineError> {
        let entries: Entries = book.entries().collect();
        if seeds.games() > 0 {
            entries.alter_all(|position, entry| seeds.with_game_counts(position, entry));
        }
        let mut unexpanded_seeds = seeds.least_played_first();
        unexpanded_seeds.retain(|(position, _)| !entries.contains_key(position));
        Ok(Self { workers: Workers::new(&config)?, config, entries, seeds, unexpanded_seeds })
    }

    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    /// Expands one batch of positions, and calls `expanded` after each. Returns false when there is no more to do: the
    /// book has reached its size, no line can be extended, or `signals` say to stop.
    pub fn grow(&mut self, signals: &Signals, expanded: &(dyn Fn() + Sync)) -> bool {
        // Small batches choose positions by fresher scores, and large ones need fewer passes over the whole book.
        let size = (self.positions() / 64).max(16).min(self.config.positions.saturating_sub(self.positions()));
        let mut batch = self.unexpanded_seeds.split_off(self.unexpanded_seeds.len().saturating_sub(size));
        if batch.is_empty() {
            batch = graph::cheapest_leaves(&self.entries, self.config.root, &self.config.main_lines, size);
        }
        self.workers.expand(&batch, signals, &|position, entry| {
            self.entries.insert(position, self.seeds.with_game_counts(&position, entry));
            expanded();
        });
        graph::back_up(&self.entries);
        !batch.is_empty() && !signals.is_stopped()
    }

    /// The bytes of the book's file, with the positions expanded so far.
    pub fn file(&self) -> Vec<u8> {
        graph::shorten_plies(&self.entries, self.config.root);
        Book::serialise(self.config.root.variant(), self.entries.iter().map(|item| (*item.key(), item.value().clone())))
    }
}
