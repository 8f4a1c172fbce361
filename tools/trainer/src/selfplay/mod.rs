//! Self-play. A game depends only on the seed, its number, the variant and the [`Provenance`], so threads,
//! shards and interruptions change nothing but the order of a file's batches.

pub(crate) mod endings;
mod game;
mod opening;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use damier_arena::Shard;
use damier_engine::network::SCORE_PER_LOGIT;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::TrainerError;
use crate::data::{Appender, Batch, GameRecord, Provenance};
use crate::duel::{EngineSetup, run_jobs};

/// Games are written a batch at a time, so a killed process loses at most this many for each thread.
const GAMES_PER_BATCH: u64 = 50;

#[derive(Clone)]
pub struct SelfPlayConfig {
    /// The number of games, over all shards together.
    pub games: u64,
    pub seed: u64,
    /// The soft node limit of a move: no iteration begins after this many.
    pub nodes: u64,
    /// The number of attempts in each game at a short side line from a position inside a search tree. Its positions are
    /// as useful for training as a whole game's, and cost less.
    pub branches: u8,
    /// Which of the batches this process plays.
    pub shard: Shard,
    pub setup: EngineSetup,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The games that this run has to play: those of its shard that the file lacks.
    pub games_due: u64,
    pub games: u64,
    pub decided: u64,
    pub positions: u64,
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub progress: Progress,
    /// The settings that differ between this run and the games of the same seed that the file already had.
    pub differences: BTreeSet<String>,
}

impl SelfPlayConfig {
    fn provenance(&self) -> Provenance {
        let (network, table_pieces) =
            (self.setup.network.checksum().crc, self.setup.tables.max_pieces_in(self.setup.variant()));
        Provenance { nodes: self.nodes, network, table_pieces, branches: self.branches }
    }
}

/// Plays the games that the file lacks and appends them, on the current rayon pool, until they are done or `stop` is
/// set.
pub fn run(
    config: &SelfPlayConfig,
    path: &Path,
    stop: &AtomicBool,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Summary, TrainerError> {
    let (variant, provenance) = (config.setup.variant(), config.provenance());
    // `played` maps each batch that the file has begun to the number of its first missing game.
    let (mut played, mut differences) = (HashMap::new(), BTreeSet::new());
    let appender = Appender::open(path, variant, |batch| {
        if batch.seed == config.seed {
            let next = played.entry(batch.first_game / GAMES_PER_BATCH).or_insert(0);
            *next = batch.first_game.saturating_add(batch.games.len() as u64).max(*next);
            differences.extend(batch.provenance.iter().flat_map(|found| found.differences(&provenance)));
        }
    })?;
    let missing = |batch: u64| {
        let (first, end) = (batch * GAMES_PER_BATCH, ((batch + 1) * GAMES_PER_BATCH).min(config.games));
        played.get(&batch).copied().unwrap_or(first)..end
    };
    let due =
        config.shard.share_of(config.games.div_ceil(GAMES_PER_BATCH)).map(missing).filter(|games| !games.is_empty());
    let games_due = due.clone().map(|games| games.end - games.start).sum();
    let output = Mutex::new((appender, Progress { games_due, ..Progress::default() }));
    let play_batch = |engine: &mut _, numbers: Range<u64>| {
        let (seed, first_game) = (config.seed, numbers.start);
        let games = numbers.map(|number| game::play(engine, config, &mut seeded_rng(seed, number))).collect();
        let batch = Batch {
            seed,
            first_game,
            score_per_logit: SCORE_PER_LOGIT as u16,
            variant,
            provenance: Some(provenance),
            games,
        };
        let (appender, progress) = &mut *output.lock().unwrap_or_else(PoisonError::into_inner);
        appender.append(&batch)?;
        progress.games += batch.games.len() as u64;
        progress.decided += batch.games.iter().filter(|game| game.white_points != 1).count() as u64;
        progress.positions += batch.games.iter().map(GameRecord::sample_count).sum::<usize>() as u64;
        report(*progress);
        Ok(())
    };
    let new_engine = || {
        let mut engine = config.setup.engine(config.nodes)?;
        engine.disable_calibration();
        Ok(engine)
    };
    run_jobs(due.take_while(|_| !stop.load(Relaxed)), new_engine, play_batch)?;
    Ok(Summary { progress: output.into_inner().unwrap_or_else(PoisonError::into_inner).1, differences })
}

/// A random generator for one of a seed's independent streams.
pub(crate) fn seeded_rng(seed: u64, stream: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    random
}
