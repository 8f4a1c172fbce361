//! The engine: what lasts from one search to the next.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use damier_board::{Game, Position, Rules, Variant};
use damier_system::cpu::{InstructionSet, Portable};
use damier_system::with_cpu;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::endgame::Tablebases;
use crate::network::{Calibration, Evaluator, Network};
use crate::search::{self, Shared, ThreadData};
use crate::tt::TranspositionTable;
use crate::tuning::{Tuning, TuningError};
use crate::{Config, Limits, OnReport, Report, Score, Signals};

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("{0} threads is not within {min}-{max}", min = Config::THREADS.start(), max = Config::THREADS.end())]
    ThreadCount(usize),
    #[error("cannot start the search threads: {0}")]
    Threads(ThreadPoolBuildError),
    #[error("the transposition table's size {0} is not within {min}-{max}", min = Config::TT_SIZES.start(), max = Config::TT_SIZES.end())]
    TtSize(u32),
    #[error("cannot allocate {mib} MiB for the transposition table: {cause}")]
    Memory { mib: u64, cause: io::Error },
}

/// With one thread and a node or depth limit, the same calls give the same answers on every run and every CPU.
///
/// A setter that fails leaves the engine as it was.
pub struct Engine {
    pub(crate) config: Config,
    tt: TranspositionTable,
    /// Whether the transposition table holds anything, since clearing a large one takes time.
    has_searched: bool,
    /// One for each thread. The first belongs to the thread that calls [`search`](Self::search).
    threads: Vec<ThreadData>,
    helpers: Option<ThreadPool>,
    /// The network of the last search.
    network: Arc<Network>,
    /// The draw rules of the last search.
    rules: Rules,
    tuning: Tuning,
    /// If set, it is used in place of each network's own calibration.
    calibration: Option<Calibration>,
    instructions: InstructionSet,
}

impl Engine {
    pub(crate) fn new(config: &Config) -> Result<Self, EngineError> {
        let mut engine = Self {
            tt: new_tt(config.tt_size_log2)?,
            has_searched: false,
            threads: Vec::new(),
            helpers: None,
            config: config.clone(),
            network: config.network.clone().unwrap_or_else(Network::built_in),
            calibration: None,
            rules: Rules::default(),
            tuning: Tuning::default(),
            instructions: InstructionSet::best(),
        };
        engine.set_threads(config.threads)?;
        Ok(engine)
    }

    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        if !Config::THREADS.contains(&threads) {
            return Err(EngineError::ThreadCount(threads));
        }
        if threads != self.threads.len() {
            let pool = || ThreadPoolBuilder::new().num_threads(threads - 1).build().map_err(EngineError::Threads);
            self.helpers = (threads > 1).then(pool).transpose()?;
            self.threads.resize_with(threads, || ThreadData::new(&self.network));
            self.config.threads = threads;
        }
        Ok(())
    }

    /// Replaces the transposition table with an empty one.
    pub fn set_tt_size(&mut self, size_log2: u32) -> Result<(), EngineError> {
        (self.tt, self.config.tt_size_log2) = (new_tt(size_log2)?, size_log2);
        Ok(())
    }

    /// Uses this network for its variant. `None` restores the built-in one.
    pub fn set_network(&mut self, network: impl Into<Option<Arc<Network>>>) {
        self.config.network = network.into();
        self.prepare_for(self.config.network.as_ref().unwrap_or(&self.network).variant());
    }

    /// Switches to the variant's network. If that changes the network, the TT and the histories are cleared.
    /// Every search does this. Doing it earlier keeps the time that a deep network takes to expand off the clock.
    pub fn prepare_for(&mut self, variant: Variant) {
        let chosen = self.config.network.clone().filter(|network| network.serves(variant));
        let network = chosen.unwrap_or_else(|| Network::built_in_for(variant));
        if !Arc::ptr_eq(&network, &self.network) {
            self.new_game();
            self.threads.iter_mut().for_each(|thread| thread.evaluator = Evaluator::new(&network));
            self.network = network;
        }
    }

    fn calibrated_tuning(&self) -> Tuning {
        self.tuning.with_calibration(self.calibration.unwrap_or(self.network.weights().calibration))
    }

    /// Also forgets what searches have learned with the old tables.
    pub fn set_tables(&mut self, tables: Arc<Tablebases>) {
        self.new_game();
        self.config.tables = tables;
    }

    pub fn tables(&self) -> &Arc<Tablebases> {
        &self.config.tables
    }

    /// Changes one of [`Tuning::ALL`].
    pub fn set_tunable(&mut self, name: &str, value: i32) -> Result<(), TuningError> {
        let (mut tuning, calibration) = (self.calibrated_tuning(), self.calibrated_tuning().calibration());
        tuning.set(name, value)?;
        if tuning.calibration() != calibration {
            self.calibration = Some(tuning.calibration());
        }
        self.tuning = tuning;
        Ok(())
    }

    /// Makes the search use the network's raw scores. Training labels need that, or the calibration would be learned
    /// and then applied again in every generation.
    pub fn disable_calibration(&mut self) {
        self.new_game();
        self.calibration = Some(Calibration::NONE);
    }

    /// Every instruction set gives the same results; the default is the fastest.
    pub fn set_instructions(&mut self, instructions: InstructionSet) {
        self.instructions = instructions;
    }

    /// Makes the system provide the transposition table's memory now. Left to the first searches, that can take longer
    /// than a fast game lasts.
    pub fn warm_up(&mut self) {
        self.tt.clear();
    }

    /// Forgets what searches have learned, so that the next one goes as it would in a new engine.
    pub fn new_game(&mut self) {
        if std::mem::take(&mut self.has_searched) {
            self.tt.clear();
            self.threads.iter_mut().for_each(ThreadData::clear);
        }
    }

    /// Searches the game's current position on the calling thread and the helper threads. `progress` is called after
    /// each completed iteration; the result may also include what an unfinished one found.
    ///
    /// It searches even if a draw rule has already ended the game, as Hub requires.
    pub fn search(&mut self, game: &Game, limits: &Limits, signals: &Signals, progress: OnReport) -> Report {
        self.prepare_for(game.variant());
        if std::mem::replace(&mut self.rules, game.rules()) != game.rules() {
            self.new_game();
        }
        self.has_searched = true;
        let (tuning, tt, tables) = (self.calibrated_tuning(), self.tt.begin_search(), &*self.config.tables);
        let shared = Shared { game, limits, signals, tt, tables, tuning, nodes: 0.into(), finished: false.into() };
        let (shared, instructions) = (&shared, self.instructions);
        let (main_thread, helper_threads) = self.threads.split_at_mut(1);
        let mut main_search =
            || with_cpu!(instructions, |cpu| search::main_search(cpu, shared, &mut main_thread[0], progress));
        let report = match &self.helpers {
            None => main_search(),
            Some(pool) => pool.in_place_scope(|scope| {
                for (index, thread) in (1..).zip(helper_threads) {
                    scope.spawn(move |_| {
                        with_cpu!(instructions, |cpu| search::helper_search(cpu, shared, thread, index));
                    });
                }
                main_search()
            }),
        };
        signals.wait_while_pondering();
        Report { nodes: shared.nodes.load(Relaxed), ..report }
    }

    /// A search that nobody watches or stops.
    pub fn search_silently(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search(game, limits, &Signals::new(), &mut |_| {})
    }

    /// About one in a hundred of the positions that a search visits.
    pub fn sample_tree(&mut self, game: &Game, limits: &Limits) -> Vec<Position> {
        self.threads[0].samples = Some(Vec::new());
        self.search_silently(game, limits);
        self.threads[0].samples.take().unwrap_or_default()
    }

    /// The static evaluation for the side to move. It means little while that side has a capture to make.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        self.prepare_for(position.variant());
        let raw = self.threads[0].evaluator.evaluate(Portable, position);
        self.calibrated_tuning().calibration().apply(position, raw)
    }
}

fn new_tt(size_log2: u32) -> Result<TranspositionTable, EngineError> {
    if !Config::TT_SIZES.contains(&size_log2) {
        return Err(EngineError::TtSize(size_log2));
    }
    TranspositionTable::new(size_log2).map_err(|cause| EngineError::Memory { mib: 16 << size_log2 >> 20, cause })
}
