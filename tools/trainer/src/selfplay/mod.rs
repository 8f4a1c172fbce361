//! Self-play. A game depends only on the seed, its number, the variant and the [`Provenance`], so threads,
//! shards and interruptions change nothing but the order of a file's batches.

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
use crate::duel::{Player, share_out};

/// The most games that a kill can lose, for each thread.
const GAMES_PER_BATCH: u64 = 50;

#[derive(Clone)]
pub struct Plan {
    /// The games of all shards together.
    pub games: u64,
    pub seed: u64,
    /// No iteration begins after this many nodes.
    pub nodes: u64,
    /// How often each game tries to branch off from the tree of a search.
    pub branches: u8,
    /// The part of the batches to play.
    pub shard: Shard,
    pub player: Player,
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
    /// How the games of this seed that the file already had were played, where that differs from the plan.
    pub differences: BTreeSet<String>,
}

impl Plan {
    fn provenance(&self) -> Provenance {
        let (network, table_pieces) =
            (self.player.network.checksum().crc, self.player.tables.max_pieces_in(self.player.variant()));
        Provenance { nodes: self.nodes, network, table_pieces, branches: self.branches }
    }
}

/// Adds the plan's missing batches to the file, on the current rayon pool, until they are done or `stop` is raised.
pub fn run(
    plan: &Plan,
    path: &Path,
    stop: &AtomicBool,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Summary, TrainerError> {
    let (variant, provenance) = (plan.player.variant(), plan.provenance());
    // For each batch that has been begun, its first missing game.
    let (mut played, mut differences) = (HashMap::new(), BTreeSet::new());
    let appender = Appender::open(path, variant, |batch| {
        if batch.seed == plan.seed {
            let next = played.entry(batch.first_game / GAMES_PER_BATCH).or_insert(0);
            *next = batch.first_game.saturating_add(batch.games.len() as u64).max(*next);
            differences.extend(batch.provenance.iter().flat_map(|found| found.differences(&provenance)));
        }
    })?;
    let missing = |batch: u64| {
        let (first, end) = (batch * GAMES_PER_BATCH, ((batch + 1) * GAMES_PER_BATCH).min(plan.games));
        played.get(&batch).copied().unwrap_or(first)..end
    };
    let due = plan.shard.share_of(plan.games.div_ceil(GAMES_PER_BATCH)).map(missing).filter(|games| !games.is_empty());
    let games_due = due.clone().map(|games| games.end - games.start).sum();
    let output = Mutex::new((appender, Progress { games_due, ..Progress::default() }));
    let play_batch = |engine: &mut _, numbers: Range<u64>| {
        let (seed, first_game) = (plan.seed, numbers.start);
        let games = numbers.map(|number| game::play(engine, plan, &mut random_for(seed, number))).collect();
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
    let labeller = || {
        let mut engine = plan.player.engine(plan.nodes)?;
        engine.drop_calibration();
        Ok(engine)
    };
    share_out(due.take_while(|_| !stop.load(Relaxed)), labeller, play_batch)?;
    Ok(Summary { progress: output.into_inner().unwrap_or_else(PoisonError::into_inner).1, differences })
}

/// One of the independent streams of a seed.
pub(crate) fn random_for(seed: u64, stream: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    random
}
