//! The built-in book.

use std::collections::HashSet;

use damier_board::{Game, Move, Position};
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
    assert!(book.len() >= 200_000 && file.len() <= 4 << 20, "{} positions in {} bytes", book.len(), file.len());
    assert!(Book::serialise(book.variant(), book.entries()).ends_with(&file[HEADER_BYTES..]));
}

#[test]
fn the_browser_has_a_part_of_it() {
    let (book, part) = (Book::built_in(), Book::from_bytes(include_bytes!("../../src/book/browser.book")).unwrap());
    assert_eq!(part.len(), 20_000);
    assert!(part.entries().all(|(position, _)| book.entry(&position).is_some()));
}

#[test]
fn it_follows_the_keller_opening_through_move_nine() {
    let mut game = Game::default();
    game.play_line("33-29 17-22 39-33 11-17 44-39 6-11 50-44 1-6 31-26 16-21 32-28 19-23 28x19 14x23").unwrap();
    game.play_line("35-30 10-14 30-24").unwrap();
    assert!(!Book::built_in().candidates(game.position(), Variety::default()).is_empty());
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
    let second = Position::START.play_unchecked(Position::START.parse_move("32-28").unwrap());
    let spread = |position, plies, margin| {
        let candidates = book.candidates(&position, Variety { plies, margin });
        candidates[0].score - candidates.last().unwrap().score
    };
    assert!(spread(Position::START, 1, 2) <= 2);
    assert!(spread(Position::START, 1, 100) > 0 && spread(second, 2, 100) > 0);
    assert_eq!([spread(Position::START, 0, 100), spread(second, 1, 100)], [0, 0]);
}
