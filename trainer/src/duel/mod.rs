//! Quick games between two set-ups of the engine, inside this process.

mod referee;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use damier_arena::openings;
use damier_arena::stats::{Outcome, Pentanomial, Sprt};
use damier_board::{Game, Position, Side};
use damier_engine::endgame::Tablebases;
use damier_engine::network::Network;
use damier_engine::{Engine, Limits, Settings};

pub(crate) use self::referee::Referee;
use crate::TrainerError;

#[derive(Clone)]
pub struct Player {
    pub network: Arc<Network>,
    pub tables: Arc<Tablebases>,
}

impl Player {
    /// An engine whose transposition table suits searches of about this many nodes, and so is quick to clear.
    pub(crate) fn engine(&self, nodes: u64) -> Result<Engine, TrainerError> {
        let table_size_log2 = (nodes.max(1).ilog2() + 2).clamp(12, 22);
        let mut engine = Engine::new(Settings { threads: 1, table_size_log2 })?;
        engine.set_network(Arc::clone(&self.network));
        engine.set_tables(Arc::clone(&self.tables));
        Ok(engine)
    }
}

/// Hands out jobs in order to the threads of the current rayon pool, each with a worker of its own, until the jobs
/// run out or one fails.
pub(crate) fn share_out<Job, Worker>(
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn() -> Result<Worker, TrainerError> + Sync,
    work: impl Fn(&mut Worker, Job) -> Result<(), TrainerError> + Sync,
) -> Result<(), TrainerError> {
    let (jobs, failed) = (Mutex::new(jobs.fuse()), AtomicBool::new(false));
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !failed.load(Relaxed));
    let serve = || {
        let mut worker = new_worker()?;
        std::iter::from_fn(next).try_for_each(|job| work(&mut worker, job))
    };
    rayon::broadcast(|_| serve().inspect_err(|_| failed.store(true, Relaxed))).into_iter().collect()
}

/// The first engine's results from one opening, with White and then with Black.
pub(crate) fn play_pair(engines: &mut [Engine; 2], opening: Position, limits: &Limits) -> [Outcome; 2] {
    Side::BOTH.map(|first_plays| match play_game(engines, first_plays, opening, limits) {
        None => Outcome::Draw,
        Some(winner) if winner == first_plays => Outcome::Win,
        Some(_) => Outcome::Loss,
    })
}

fn play_game(engines: &mut [Engine; 2], first_plays: Side, opening: Position, limits: &Limits) -> Option<Side> {
    engines.iter_mut().for_each(Engine::new_game);
    let (mut game, mut referee) = (Game::new(opening), Referee::hasty());
    loop {
        if let Some(ending) = referee::by_tables(&game, engines[0].tables()).or_else(|| referee.ending(&game)) {
            return ending.winner();
        }
        let report = engines[usize::from(game.position().turn() != first_plays)].search_silently(&game, limits);
        referee.hear(&game, report.score());
        game.play(report.lines[0].moves[0]).expect("the search gives a legal move");
    }
}

/// A test of one player against another at a fixed number of nodes a move.
pub struct Trial {
    pub sprt: Sprt,
    pub most_pairs: u64,
    pub nodes: u64,
    pub seed: u64,
}

impl Trial {
    /// The challenger's results, once the SPRT has decided or the pairs are used up.
    pub fn run(
        &self,
        challenger: &Player,
        champion: &Player,
        stop: &AtomicBool,
        report: &(dyn Fn(&Pentanomial) + Sync),
    ) -> Result<Pentanomial, TrainerError> {
        let results = Mutex::new(Pentanomial::default());
        let so_far = || results.lock().unwrap_or_else(PoisonError::into_inner);
        let limits = Limits { playing: true, ..Limits::to_nodes(self.nodes) };
        share_out(
            (0..self.most_pairs).take_while(|_| !stop.load(Relaxed) && self.sprt.decide(&so_far()).is_none()),
            || Ok([challenger.engine(self.nodes)?, champion.engine(self.nodes)?]),
            |engines, pair| {
                let [first, second] = play_pair(engines, openings::varied(self.seed, pair), &limits);
                let mut results = so_far();
                results.add(first, second);
                report(&results);
                Ok(())
            },
        )?;
        if stop.load(Relaxed) { Err(TrainerError::Interrupted) } else { Ok(*so_far()) }
    }
}
