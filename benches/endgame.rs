//! The cost of a probe. The 5-piece tables are timed too if `damier tb build --pieces 5` has built them.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use damier_board::{DrawCounters, Position, Rules};
use damier_engine::endgame::{TableSource, random_position};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// Enough positions that the branch predictor cannot learn them.
const POSITIONS: usize = 1 << 16;

fn successors(position: Position) -> Vec<Position> {
    position.legal_moves().iter().map(|&mv| position.play_unchecked(mv)).collect()
}

/// Positions scattered over all the tables, which is the worst case, and neighbours, as a search meets them.
fn samples(pieces: u32) -> [(&'static str, Vec<Position>); 3] {
    let random = || {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        std::iter::repeat_with(move || random_position(pieces, &mut rng))
    };
    let is_quiet = |position: &Position| !position.has_capture();
    let two_plies_on = random().flat_map(successors).flat_map(successors);
    let neighbours = two_plies_on.filter(|position| position.occupied().count() == pieces);
    [
        ("neighbours", neighbours.filter(is_quiet).take(POSITIONS).collect()),
        ("scattered", random().filter(is_quiet).take(POSITIONS).collect()),
        ("scattered with a capture due", random().filter(Position::has_capture).take(POSITIONS).collect()),
    ]
}

fn probes(criterion: &mut Criterion) {
    let tables = TableSource::Installed.open(5, drop);
    for pieces in 4..=tables.max_pieces() {
        let mut group = criterion.benchmark_group(format!("{pieces} pieces"));
        for (kind, positions) in samples(pieces) {
            let with_counters = |position: Position| (position, DrawCounters::new(&position, Rules::default()));
            let cases: Vec<_> = positions.into_iter().map(with_counters).collect();
            let mut cases = cases.iter().cycle();
            group.bench_function(format!("result, {kind}"), |bencher| {
                bencher.iter(|| cases.next().map(|(position, _)| tables.probe(black_box(position))));
            });
            group.bench_function(format!("distance, {kind}"), |bencher| {
                bencher
                    .iter(|| cases.next().map(|(position, counters)| tables.probe_dtz(black_box(position), *counters)));
            });
        }
    }
}

criterion_group!(benches, probes);
criterion_main!(benches);
