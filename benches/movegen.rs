//! Move generation over the positions of random games, too many for a branch predictor to learn.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use damier_board::{Game, Position};
use damier_system::cpu::{Cpu, InstructionSet};
use damier_system::with_cpu;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

fn positions_of_random_games() -> Vec<Position> {
    let (mut random, mut positions) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for _ in 0..1000 {
        let mut game = Game::default();
        while !game.verdict().is_over() {
            game.play(*game.position().legal_moves().choose(&mut random).unwrap()).unwrap();
        }
        positions.extend(game.positions());
    }
    positions
}

/// Runs `work` on each position, compiled for this CPU's instruction set as it is in the search.
fn measure<R>(criterion: &mut Criterion, name: &str, positions: &[Position], work: impl Fn(&Position) -> R) {
    let mut group = criterion.benchmark_group("movegen");
    group.throughput(Throughput::Elements(positions.len() as u64)).bench_function(name, |bencher| {
        bencher.iter(|| {
            with_cpu!(InstructionSet::best(), |cpu| cpu.run(
                #[inline(always)]
                || {
                    for position in positions {
                        black_box(&work(position));
                    }
                }
            ));
        });
    });
}

#[expect(clippy::redundant_closure_for_method_calls, reason = "only a closure can be marked to be inlined")]
fn movegen(criterion: &mut Criterion) {
    let legal_moves = std::convert::identity(
        #[inline(always)]
        |position: &Position| position.legal_moves(),
    );
    let all = positions_of_random_games();
    for (kind, has_capture, has_king) in [
        ("steps", false, false),
        ("flights", false, true),
        ("man captures", true, false),
        ("king captures", true, true),
    ] {
        let mut positions = all.clone();
        positions.retain(|it| it.has_capture() == has_capture && (it.own() & it.kings()).any() == has_king);
        measure(criterion, kind, &positions, legal_moves);
    }
    measure(criterion, "legal moves", &all, legal_moves);
    measure(
        criterion,
        "has capture",
        &all,
        #[inline(always)]
        |position| position.has_capture(),
    );
}

criterion_group!(benches, movegen);
criterion_main!(benches);
