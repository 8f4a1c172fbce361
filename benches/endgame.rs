//! The cost of a probe. The 5-piece tables are timed too if `damier tb build --pieces 5` has made them.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use damier_board::{DrawCounters, Position, Rules};
use damier_engine::endgame::{Tablebases, random_position};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// Scattered over all the tables, so that neither the caches nor the branch predictor help as they do in a search.
const POSITIONS: usize = 1 << 16;

fn probes(criterion: &mut Criterion) {
    let (tables, _) = Tablebases::installed(5);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for pieces in 4..=tables.max_pieces() {
        let mut group = criterion.benchmark_group(format!("{pieces} pieces"));
        for (kind, capture) in [("quiet", false), ("capture due", true)] {
            let positions: Vec<(Position, DrawCounters)> = std::iter::repeat_with(|| random_position(pieces, &mut rng))
                .filter(|position| position.has_capture() == capture)
                .map(|position| (position, DrawCounters::new(&position, Rules::default())))
                .take(POSITIONS)
                .collect();
            let mut cycle = positions.iter().cycle();
            group.bench_function(format!("probe, {kind}"), |bencher| {
                bencher.iter(|| cycle.next().map(|(position, _)| tables.probe(black_box(position))));
            });
            group.bench_function(format!("probe with distance, {kind}"), |bencher| {
                bencher.iter(|| cycle.next().map(|(position, counters)| tables.ending(black_box(position), *counters)));
            });
        }
    }
}

criterion_group!(benches, probes);
criterion_main!(benches);
