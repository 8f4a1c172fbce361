//! Scores the moves of many positions in parallel.

use std::sync::{Mutex, PoisonError};

use damier_board::{Game, Position};
use damier_engine::book::{BookMove, Entry, GameCounts};
use damier_engine::{Engine, EngineError, Limits, Signals};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{BookConfig, Leaf};

pub struct Workers {
    pool: ThreadPool,
    /// One for each thread of the pool.
    engines: Vec<Mutex<Engine>>,
    nodes: u64,
}

impl Workers {
    pub fn new(config: &BookConfig) -> Result<Self, EngineError> {
        let new_engine = |_| config.engine.sized_for(config.nodes).engine().map(Mutex::new);
        let engines = (0..config.threads).map(new_engine).collect::<Result<_, EngineError>>()?;
        let pool = ThreadPoolBuilder::new().num_threads(config.threads).build().map_err(EngineError::Threads)?;
        Ok(Self { pool, engines, nodes: config.nodes })
    }

    /// Searches each leaf and calls `keep` with its entry, unless the search was stopped.
    pub fn expand(&self, leaves: &[Leaf], signals: &Signals, keep: &(dyn Fn(Position, Entry) + Sync)) {
        self.pool.install(|| {
            leaves.par_iter().with_max_len(1).for_each(|&(position, ply)| {
                let engine = &self.engines[rayon::current_thread_index().unwrap_or(0)];
                let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(moves) = self.score_moves(&mut engine, position, signals) {
                    keep(position, Entry { ply, moves });
                }
            });
        });
    }

    fn score_moves(&self, engine: &mut Engine, position: Position, signals: &Signals) -> Option<Vec<BookMove>> {
        engine.new_game();
        let (mut unscored, mut scored) = (position.legal_moves().to_vec(), Vec::new());
        // One `MultiPV` search normally scores every move. Any that it leaves without a line get another search.
        while !unscored.is_empty() && !signals.is_stopped() {
            let (multi_pv, search_moves) = (unscored.len(), unscored.clone());
            let limits = Limits { soft_nodes: Some(self.nodes), multi_pv, search_moves, ..Limits::default() };
            for line in engine.search(&Game::new(position), &limits, signals, &mut |_| {}).lines {
                let (mv, score) = (line.moves[0], line.score.hundredths() as i16);
                unscored.retain(|&other| other != mv);
                scored.push(BookMove { mv, score, games: GameCounts::default() });
            }
        }
        (!signals.is_stopped()).then_some(scored)
    }
}
