//! Random endgame positions, for tests, benchmarks and self-play.

use damier_board::{Piece, Position, Rank, Side, Square};
use rand::Rng;

/// A uniformly random position of `pieces` pieces, at least 2, in which each side has at least one.
pub fn random_position(pieces: u32, rng: &mut impl Rng) -> Position {
    let side = |white: bool| if white { Side::White } else { Side::Black };
    loop {
        let turn = side(rng.random());
        let placed = (0..pieces).filter_map(|_| {
            let piece = Piece { side: side(rng.random()), rank: if rng.random() { Rank::King } else { Rank::Man } };
            Some((Square::from_number(rng.random_range(1..=50))?, piece))
        });
        match Position::from_pieces(turn, placed) {
            Ok(position) if position.own().any() && position.enemy().any() => return position,
            _ => {}
        }
    }
}
