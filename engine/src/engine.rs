//! The engine: what lasts from one search to the next.

use std::io;
use std::ops::RangeInclusive;
use std::sync::Arc;

use damier_board::Game;
use damier_system::cpu::Level;
use damier_system::with_cpu;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::endgame::Tablebases;
use crate::network::Network;
use crate::search::{self, Memory, Shared};
use crate::transposition::Table;
use crate::tuning::{Tuning, TuningError};
use crate::{Limits, Report, Signals};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub threads: usize,
    /// The transposition table takes 16 bytes times 2 to this power, as Hub's `tt-size` has it.
    pub table_size_log2: u32,
}

impl Settings {
    pub const THREADS: RangeInclusive<usize> = 1..=256;
    pub const TABLE_SIZES: RangeInclusive<u32> = 10..=30;
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 1, table_size_log2: 22 }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("{0} threads is not within {min}-{max}", min = Settings::THREADS.start(), max = Settings::THREADS.end())]
    ThreadCount(usize),
    #[error("cannot start the search threads: {0}")]
    Threads(ThreadPoolBuildError),
    #[error("table size {0} is not within {min}-{max}", min = Settings::TABLE_SIZES.start(), max = Settings::TABLE_SIZES.end())]
    TableSize(u32),
    #[error("cannot have {mib} MiB for the transposition table: {cause}")]
    Memory { mib: u64, cause: io::Error },
}

/// With one thread and a node or depth limit, the same calls give the same answers on every run and every CPU.
///
/// A setter that fails leaves the engine as it was.
pub struct Engine {
    table: Table,
    /// Whether the table holds anything, since clearing a large one takes time.
    has_searched: bool,
    /// One for each thread. The first belongs to the thread that calls [`search`](Self::search).
    memories: Vec<Memory>,
    helpers: Option<ThreadPool>,
    network: Arc<Network>,
    tables: Arc<Tablebases>,
    tuning: Tuning,
    level: Level,
}

impl Engine {
    /// An engine with the built-in network and endgame tables.
    pub fn new(settings: Settings) -> Result<Self, EngineError> {
        let mut engine = Self {
            table: new_table(settings.table_size_log2)?,
            has_searched: false,
            memories: Vec::new(),
            helpers: None,
            network: Network::built_in(),
            tables: Arc::new(Tablebases::built_in()),
            tuning: Tuning::default(),
            level: Level::best(),
        };
        engine.set_threads(settings.threads)?;
        Ok(engine)
    }

    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        if !Settings::THREADS.contains(&threads) {
            return Err(EngineError::ThreadCount(threads));
        }
        if threads != self.memories.len() {
            let pool = || ThreadPoolBuilder::new().num_threads(threads - 1).build().map_err(EngineError::Threads);
            self.helpers = (threads > 1).then(pool).transpose()?;
            self.memories.resize_with(threads, || Memory::new(Arc::clone(&self.network)));
        }
        Ok(())
    }

    /// Replaces the transposition table with an empty one.
    pub fn set_table_size(&mut self, size_log2: u32) -> Result<(), EngineError> {
        self.table = new_table(size_log2)?;
        Ok(())
    }

    /// Also forgets what searches have learned, since their scores came from the old network.
    pub fn set_network(&mut self, network: Arc<Network>) {
        self.new_game();
        self.memories.fill_with(|| Memory::new(Arc::clone(&network)));
        self.network = network;
    }

    /// Also forgets what searches have learned with the old tables.
    pub fn set_tables(&mut self, tables: Arc<Tablebases>) {
        self.new_game();
        self.tables = tables;
    }

    pub fn tables(&self) -> &Arc<Tablebases> {
        &self.tables
    }

    /// Changes one of [`Tuning::ALL`].
    pub fn set_tunable(&mut self, name: &str, value: i32) -> Result<(), TuningError> {
        self.tuning.set(name, value)
    }

    /// Makes the search score by the network's own scale. Labels need that, or each generation would add the
    /// corrections for strong play once more.
    pub fn drop_calibration(&mut self) {
        self.new_game();
        self.tuning = self.tuning.uncalibrated();
    }

    /// Every level gives the same results; the default is the fastest.
    pub fn set_cpu_level(&mut self, level: Level) {
        self.level = level;
    }

    /// Makes the system provide the transposition table's memory now. Left to the first searches, that can take longer
    /// than a fast game lasts.
    pub fn warm_up(&mut self) {
        self.table.clear();
    }

    /// Forgets what searches have learned, so that the next one goes as it would in a new engine.
    pub fn new_game(&mut self) {
        if std::mem::take(&mut self.has_searched) {
            self.table.clear();
            self.memories.iter_mut().for_each(Memory::forget);
        }
    }

    /// Searches the game's current position on the calling thread and the engine's own. `progress` hears of each
    /// completed iteration; the result can know more, from an unfinished one.
    ///
    /// A game that a draw rule has already ended is played on, as Hub asks.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        self.has_searched = true;
        let shared = Shared::new(game, limits, signals, self.table.begin_search(), &self.tables, self.tuning);
        let (shared, level) = (&shared, self.level);
        let (own, others) = self.memories.split_at_mut(1);
        let mut lead = || with_cpu!(level, |cpu| search::lead(cpu, shared, &mut own[0], progress));
        let report = match &self.helpers {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for (rank, memory) in (1..).zip(others) {
                    scope.spawn(move |_| with_cpu!(level, |cpu| search::help(cpu, shared, memory, rank)));
                }
                lead()
            }),
        };
        signals.wait_while_pondering();
        Report { nodes: shared.nodes(), ..report }
    }

    /// A search that nobody watches or stops.
    pub fn search_silently(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search(game, limits, &Signals::new(), &mut |_| {})
    }
}

fn new_table(size_log2: u32) -> Result<Table, EngineError> {
    if !Settings::TABLE_SIZES.contains(&size_log2) {
        return Err(EngineError::TableSize(size_log2));
    }
    Table::new(size_log2).map_err(|cause| EngineError::Memory { mib: 16 << size_log2 >> 20, cause })
}
