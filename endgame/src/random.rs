//! Random endgame positions, for tests, benchmarks and self-play.

use damier_board::{Bitboard, Piece, Position, Rank, Side, Square, Variant};
use rand::Rng;
use rand::seq::SliceRandom;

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

/// From 5 to 12 pieces on random squares, about evenly shared. Some such positions have few kings, and some little else.
pub fn random_large_ending(variant: Variant, rng: &mut impl Rng) -> Position {
    loop {
        let mut squares: Vec<Square> = Bitboard::ALL.into_iter().collect();
        squares.shuffle(rng);
        let count = rng.random_range(5..=12);
        let whites = rng.random_range(count / 2 - 1..=count / 2 + 2);
        let king_share = if variant.ends_at_crowning() { 0.0 } else { [0.1, 0.25, 0.5, 0.9][rng.random_range(0..4)] };
        let turn = Side::BOTH[rng.random_range(0..2)];
        let pieces = squares.into_iter().take(count).enumerate().map(|(index, square)| {
            let side = if index < whites { Side::White } else { Side::Black };
            (square, Piece { side, rank: if rng.random_bool(king_share) { Rank::King } else { Rank::Man } })
        });
        // It is refused if a man stands on its far row.
        if let Ok(position) = Position::from_pieces(turn, pieces) {
            return position.with_variant(variant);
        }
    }
}
