use std::collections::HashSet;

use damier_board::{Game, Move, Side, Variant};
use damier_engine::Config;
use damier_engine::network::Network;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::scoring::Contest;

/// With a network that never changes, so that a new built-in one crosses no threshold of these tests.
fn computer() -> Player {
    let network = Network::from_bytes(include_bytes!("../../../../tests/data/format-1.net")).unwrap();
    Player::new(&Config { network: Some(network.into()), ..Config::default() }.sized_for(1)).unwrap()
}

/// A game between a seeded random mover, as White, and a level.
fn against_random(computer: &mut Player, variant: Variant, level: Level, mover_seed: u64, seed: u64) -> Contest {
    let (mut contest, mut random) =
        (Contest::new(Game::new(variant.start()), Side::White), ChaCha8Rng::seed_from_u64(mover_seed));
    while contest.ending().is_none() {
        let mv = if contest.awaits_computer() {
            level.reply(computer, contest.game(), seed)
        } else {
            contest.game().position().legal_moves().choose(&mut random).copied()
        };
        contest.play(mv.unwrap()).unwrap();
    }
    contest
}

fn choices(level: Level, fen: &str) -> Vec<String> {
    let (mut computer, game) = (computer(), Game::new(fen.parse().unwrap()));
    (0..100).map(|seed| level.reply(&mut computer, &game, seed).unwrap().to_string()).collect()
}

#[test]
fn a_seed_gives_the_same_game_whatever_was_searched_before() {
    let mut used = computer();
    let games: HashSet<Vec<Move>> = (0..5)
        .map(|seed| against_random(&mut used, Variant::Normal, Level::Medium, 0, seed).game().moves().to_vec())
        .collect();
    assert_eq!(games.len(), 5, "each seed plays its own game");
    let fresh = against_random(&mut computer(), Variant::Normal, Level::Medium, 0, 4);
    assert!(games.contains(fresh.game().moves()));
}

#[test]
fn easy_and_medium_beat_a_random_mover_in_every_variant() {
    let mut computer = computer();
    for &variant in Variant::ALL {
        for (level, games, least) in [(Level::Easy, 20, 13), (Level::Medium, 6, 5)] {
            let results = (0..games).map(|seed| against_random(&mut computer, variant, level, seed, seed).ending());
            let wins = results.filter(|ending| ending.unwrap().result == 0).count();
            assert!(wins >= least, "{variant}, {level}: {wins} of {games}");
        }
    }
}

#[test]
fn easy_mostly_sees_a_piece_hanging_and_medium_always_does() {
    let hangs = |level| {
        let moves = choices(level, "W:W33,46,47,48:B1,2,3,22");
        moves.iter().filter(|&mv| mv == "33-28").count()
    };
    // White's man would attack from 28, but Black takes first.
    assert!(hangs(Level::Easy) < 30);
    assert_eq!(hangs(Level::Medium), 0);
}

#[test]
fn even_easy_takes_a_win_in_one() {
    assert!(choices(Level::Easy, "W:W30,35,40,46,47:B36").iter().all(|mv| mv == "46-41"));
}
