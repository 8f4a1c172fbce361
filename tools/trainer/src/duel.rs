//! Fast games between two engines inside this process, for tuning and for testing a new network.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use damier_arena::stats::{Pentanomial, Sprt, SprtDriver};
use damier_arena::{Conditions, DrawRule, Referee, ResignRule, openings};
use damier_board::{Game, Outcome, Position, Side, Variant};
use damier_engine::endgame::{BUILT_IN_PIECES, Tablebases};
use damier_engine::network::Network;
use damier_engine::{Config, Engine, Limits};

use crate::TrainerError;

/// What an engine plays with: a network, which also determines the variant, and endgame tables.
#[derive(Clone)]
pub struct EngineSetup {
    pub network: Arc<Network>,
    pub tables: Arc<Tablebases>,
}

impl EngineSetup {
    pub fn variant(&self) -> Variant {
        self.network.variant()
    }

    /// A new engine, with a transposition table sized for searches of about this many nodes.
    pub(crate) fn engine(&self, nodes: u64) -> Result<Engine, TrainerError> {
        let Self { network, tables } = self.clone();
        Ok(Config { network: Some(network), tables, ..Config::default() }.sized_for(nodes).engine()?)
    }
}

/// Runs jobs in order on the threads of the current rayon pool, until they run out or one fails. Each thread makes one
/// worker, such as an engine, and reuses it for all its jobs.
pub(crate) fn run_jobs<Job, Worker>(
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn() -> Result<Worker, TrainerError> + Sync,
    work: impl Fn(&mut Worker, Job) -> Result<(), TrainerError> + Sync,
) -> Result<(), TrainerError> {
    let (jobs, failed) = (Mutex::new(jobs.fuse()), AtomicBool::new(false));
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !failed.load(Relaxed));
    let worker_loop = || {
        let mut worker = new_worker()?;
        std::iter::from_fn(next).try_for_each(|job| work(&mut worker, job))
    };
    rayon::broadcast(|_| worker_loop().inspect_err(|_| failed.store(true, Relaxed))).into_iter().collect()
}

/// Adjudication that ends a game as soon as its result is no longer in doubt.
pub(crate) static EARLY_ADJUDICATION: LazyLock<Conditions> = LazyLock::new(|| Conditions {
    resign: Some(ResignRule { score: 220, moves: 2 }),
    // With more than ten pieces, a game with a level score can still be won.
    draw: Some(DrawRule { score: 3, moves: 5, after: 0, max_pieces: Some(10) }),
    max_king_plies: Some(20),
    ..Conditions::default()
});

/// Plays one opening with both colours, and returns the first engine's points, from 0 to 4: 2 for a win and 1 for a
/// draw.
pub(crate) fn play_pair(engines: &mut [Engine; 2], opening: Position, limits: &Limits) -> u32 {
    Side::BOTH
        .into_iter()
        .map(|first_engine_side| play_game(engines, first_engine_side, opening, limits).points(first_engine_side))
        .sum()
}

fn play_game(engines: &mut [Engine; 2], first_engine_side: Side, opening: Position, limits: &Limits) -> Outcome {
    engines.iter_mut().for_each(Engine::new_game);
    let tables = Arc::clone(engines[0].tables());
    let referee = Referee {
        conditions: &EARLY_ADJUDICATION,
        adjudicator: Some(&move |game| adjudicate_by_tables(game, &tables)),
    };
    let (mut game, mut scores) = (Game::new(opening), Vec::new());
    loop {
        if let Some(ruling) = referee.judge(&game, &scores.iter().copied()) {
            return ruling.outcome;
        }
        let report = engines[usize::from(game.position().turn() != first_engine_side)].search_silently(&game, limits);
        scores.push(Some(report.score().hundredths()));
        game.play(report.lines[0].moves[0]).expect("the search gives a legal move");
    }
}

/// Adjudicates only the endings of the built-in tables. Larger ones are played out even if the user's tables know them,
/// since the network must handle them for those who lack such tables.
fn adjudicate_by_tables(game: &Game, tables: &Tablebases) -> Option<Outcome> {
    tables.adjudicate(game).filter(|_| game.position().occupied().count() <= BUILT_IN_PIECES)
}

/// A match between two setups at a fixed number of nodes a move, which an SPRT may end early.
pub struct SprtMatch {
    pub sprt: Sprt,
    pub max_pairs: u64,
    pub nodes: u64,
    pub seed: u64,
}

impl SprtMatch {
    /// Plays until the SPRT decides or `max_pairs` are played, and returns the challenger's results.
    pub fn run(
        &self,
        challenger: &EngineSetup,
        champion: &EngineSetup,
        stop: &AtomicBool,
        report: &(dyn Fn(&Pentanomial) + Sync),
    ) -> Result<Pentanomial, TrainerError> {
        let test = Mutex::new(SprtDriver::new(self.sprt));
        let so_far = || test.lock().unwrap_or_else(PoisonError::into_inner);
        let limits = Limits { playing: true, ..Limits::to_nodes(self.nodes) };
        run_jobs(
            (0..self.max_pairs).take_while(|_| !stop.load(Relaxed) && so_far().decision().is_none()),
            || Ok([challenger.engine(self.nodes)?, champion.engine(self.nodes)?]),
            |engines, pair| {
                let points = play_pair(engines, openings::generate(champion.variant(), self.seed, pair), &limits);
                let mut test = so_far();
                test.add(pair, Some(points));
                report(test.pairs());
                Ok(())
            },
        )?;
        if stop.load(Relaxed) { Err(TrainerError::Interrupted) } else { Ok(*so_far().pairs()) }
    }
}
