//! The starting positions of self-play games.

use damier_board::{Bitboard, Position, Side, Variant};
use damier_engine::endgame::random_position;
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

/// A random starting position. It may be unbalanced, which the caller checks with a search.
pub(super) fn random_start(variant: Variant, random: &mut impl Rng) -> Position {
    // Some games start with fewer men, since games from the initial position seldom reach open or uneven endings with
    // the result still in doubt.
    let start =
        if random.random_ratio(1, 5) { random_sparse_position(random) } else { initial_position(variant, random) };
    let start = start.with_variant(variant);
    // Short openings are rare here: there are so few that a long run would repeat each many times, and the network
    // would overfit to their games.
    let plies = if random.random_ratio(1, 50) { random.random_range(2..9) } else { random.random_range(9..=18) };
    // The last call clears any king streak.
    (0..plies).fold(start, |position, _| random_step(&position, random)).with_variant(variant)
}

/// The variant's initial position or, one time in five, that of another variant which shares its network, as Frysk!
/// shares Frisian's.
fn initial_position(variant: Variant, random: &mut impl Rng) -> Position {
    let sharing = Variant::ALL.iter().find(|other| **other != variant && other.plays_like() == variant);
    sharing.filter(|_| random.random_ratio(1, 5)).unwrap_or(&variant).start()
}

/// A position of 3 to 6 pieces in which the game is not over.
pub(super) fn random_ending(variant: Variant, random: &mut impl Rng) -> Position {
    let pieces = random.random_range(3..=6);
    loop {
        let position = random_position(pieces, random).with_variant(variant);
        if position.has_move() {
            return position;
        }
    }
}

/// Plays a random move, and picks again, once, if it offers a capture, since most such moves just lose a man.
fn random_step(position: &Position, random: &mut impl Rng) -> Position {
    let moves = position.legal_moves();
    let mut draw = || moves.choose(random).map_or(*position, |&mv| position.play_unchecked(mv));
    let first = draw();
    if first.has_capture() { draw() } else { first }
}

/// A random position in which each side has 4 to 15 men on its six nearest rows, and at most one more than the other.
fn random_sparse_position(random: &mut impl Rng) -> Position {
    let home = (4..10).fold(Bitboard::EMPTY, |home, row| home | Bitboard::row(row));
    let men = random.random_range(4..=14u32);
    let mut scatter = |free: Bitboard| -> Bitboard {
        let count = men + u32::from(random.random_ratio(1, 6));
        free.into_iter().choose_multiple(random, count as usize).into_iter().collect()
    };
    let white = scatter(home);
    let black = scatter(home.turned() - white);
    Position::new(Side::White, white, black, Bitboard::EMPTY).unwrap_or(Position::START)
}
