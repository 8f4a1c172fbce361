//! Checking random entries of a slice against their successors, all through the probes that a search uses.

use damier_board::{Position, Side};
use damier_endgame::layout::Layout;
use damier_endgame::value::Value;
use damier_endgame::{Slice, Tablebases, Wait};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::CheckError;
use crate::entries::Placements;

/// The positions that a thread takes at a time. Each batch has a random stream of its own, for reproducibility.
const BATCH: u64 = 1024;

/// Checks the result and the distance of `count` random stored positions. The same seed picks the same ones.
pub fn verify_sample(tables: &Tablebases, slice: Slice, count: u64, seed: u64) -> Result<(), CheckError> {
    tables.table(slice).ok_or(CheckError::NoTable(slice))?;
    let placements = Placements::of(Layout::of(slice));
    let slice_seed = seed ^ ((slice.material().key() << 8 | slice.part()) as u64).rotate_left(32);
    let error = (0..count.div_ceil(BATCH)).into_par_iter().find_map_first(|batch| {
        let mut rng = ChaCha8Rng::seed_from_u64(slice_seed);
        rng.set_stream(batch);
        let entries = std::iter::repeat_with(|| {
            let turn = Side::BOTH[usize::from(rng.random::<bool>())];
            placements.positions(turn, rng.random_range(0..placements.layout.len())).next().flatten()
        });
        let stored = entries.flatten().filter(|position| !position.has_capture());
        let size = BATCH.min(count - batch * BATCH) as usize;
        stored.take(size).find_map(|position| check(tables, slice, &position).err())
    });
    error.map_or(Ok(()), Err)
}

fn check(tables: &Tablebases, slice: Slice, position: &Position) -> Result<(), CheckError> {
    let (family, metric) = (slice.material().family(), slice.material().metric());
    let probe = |position: &Position, exact_above| tables.value(family, position, exact_above, Wait::Yes);
    let stored = probe(position, 0).ok_or(CheckError::Malformed(slice))?;
    let mut derived = Value::NO_MOVE;
    for &mv in &position.legal_moves() {
        derived = derived.max(metric.after_move(position, mv, probe).ok_or(CheckError::MissingSuccessors(slice))?);
    }
    CheckError::ensure_equal(slice, position, stored, derived)
}
