//! Leaves a second on the three positions that draughts programmers compare.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use damier_board::Position;
use damier_perft::{Perft, Settings};
use damier_system::cpu::InstructionSet;

const TREES: [(&str, &str, u32); 3] = [
    ("start", "W:W31-50:B1-20", 9),
    ("random 178", "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24", 7),
    ("Woldouby", "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26", 13),
];

fn perft(criterion: &mut Criterion) {
    for (name, fen, depth) in TREES {
        let position: Position = fen.parse().unwrap();
        let count = |settings| Perft::new(settings).unwrap().count(&position, depth, &|_| {}).unwrap();
        let plain = Settings::default();
        let mut group = criterion.benchmark_group(format!("perft/{name}"));
        group.sample_size(20).throughput(Throughput::Elements(count(plain)));
        for (variant, settings) in [
            ("one thread", plain),
            ("two threads", Settings { threads: 2, ..plain }),
            ("portable", Settings { instructions: InstructionSet::PORTABLE, ..plain }),
            ("fresh cache", Settings { cache_bytes: 16 << 20, ..plain }),
        ] {
            group.bench_function(variant, |bencher| bencher.iter(|| count(settings)));
        }
    }
}

criterion_group!(benches, perft);
criterion_main!(benches);
