//! The built-in book.

use std::collections::HashSet;

use damier_board::{Move, Position};
use damier_engine::book::{Book, Variety};
use damier_system::sealed::HEADER_BYTES;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The book's part in the first 10 plies of a game.
fn opening(variety: Variety, random: &mut impl Rng) -> Vec<Move> {
    let (book, mut position) = (Book::built_in(), Position::START);
    let next = || {
        let mv = book.choose(&position, variety, random)?.mv;
        position = position.play(mv).unwrap();
        Some(mv)
    };
    std::iter::from_fn(next).take(10).collect()
}

#[test]
fn it_is_large_and_its_file_is_small() {
    let (book, file) = (Book::built_in(), include_bytes!("../../src/book/built-in.book"));
    assert!(book.len() >= 20_000 && file.len() <= 1 << 20, "{} positions in {} bytes", book.len(), file.len());
    assert!(Book::serialise(book.variant(), book.entries()).ends_with(&file[HEADER_BYTES..]));
}

#[test]
fn its_scores_are_backed_up() {
    let book = Book::built_in();
    for (position, entry) in book.entries() {
        for listed in entry.moves.iter().filter(|listed| book.has_child(&position, listed.mv)) {
            let reply = book.entry(&position.play_unchecked(listed.mv)).unwrap().moves[0];
            assert_eq!(listed.score, -reply.score, "{position} {}", listed.mv);
        }
    }
}

#[test]
fn a_hundred_games_have_at_least_fifty_openings() {
    for seed in 0..20 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let openings: HashSet<_> = (0..100).map(|_| opening(Variety::default(), &mut random)).collect();
        assert!(openings.len() >= 50, "{} openings with seed {seed}", openings.len());
    }
}

#[test]
fn the_margin_holds_in_the_varied_plies_and_only_there() {
    let book = Book::built_in();
    let second = Position::START.play_unchecked(book.entry(&Position::START).unwrap().moves[0].mv);
    let spread = |position, plies, margin| {
        let candidates = book.candidates(&position, Variety { plies, margin });
        candidates[0].score - candidates.last().unwrap().score
    };
    assert!(spread(Position::START, 1, 2) <= 2);
    assert!(spread(Position::START, 1, 100) > 0 && spread(second, 2, 100) > 0);
    assert_eq!([spread(Position::START, 0, 100), spread(second, 1, 100)], [0, 0]);
}
