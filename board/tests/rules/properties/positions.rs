//! Random positions and games.

use damier_board::{Bitboard, Game, KingStreak, Piece, Position, Rank, Side, Variant};
use proptest::prelude::*;
use proptest::sample::Index;

/// Fills each square independently, with a density that varies from sparse endgames to a full board.
pub fn scattered() -> impl Strategy<Value = Position> {
    let odds = (prop_oneof![2..12u32, 12..55u32], 2..45u32, prop_oneof![Just(0), 0..=100u32]);
    (odds, prop::collection::vec((0..100u32, 0..100u32), 50), any::<bool>()).prop_map(|(odds, draws, white_moves)| {
        let (own_percent, enemy_percent, king_percent) = odds;
        let turn = if white_moves { Side::White } else { Side::Black };
        let pieces = Bitboard::ALL.into_iter().zip(draws).filter_map(|(square, (owner, rank))| {
            let side = if owner < own_percent { turn } else { turn.opponent() };
            let rank = if rank < king_percent { Rank::King } else { Rank::Man };
            let may_stand = rank == Rank::King || !side.crowning_row().contains(square);
            (owner < own_percent + enemy_percent && may_stand).then_some((square, Piece { side, rank }))
        });
        Position::from_pieces(turn, pieces).unwrap()
    })
}

/// A few pieces against men on every other row: long captures, with forks and round trips.
pub fn lattices() -> impl Strategy<Value = Position> {
    (any::<[u64; 6]>(), 1..=2u32, any::<bool>()).prop_map(|(words, first_row, turned)| {
        let sets = words.map(Bitboard::from_bits);
        let rows = (first_row..9).step_by(2).fold(Bitboard::EMPTY, |rows, row| rows | Bitboard::row(row));
        let (black, white) = (rows & (sets[0] | sets[1]), (sets[2] & sets[3] & sets[4]) - rows);
        let position = Position::new(Side::White, white, black, white & (sets[5] | Bitboard::row(0))).unwrap();
        if turned { position.turned() } else { position }
    })
}

/// Puts each position in a random variant, with random king streaks in Frisian.
fn in_a_variant(positions: impl Strategy<Value = Position>) -> impl Strategy<Value = Position> {
    let variants = prop_oneof![1 => Just(Variant::Normal), 3 => prop::sample::select(Variant::ALL)];
    (positions, variants, [0..=KingStreak::LIMIT, 0..=KingStreak::LIMIT]).prop_map(|(position, variant, moves)| {
        let mut position = position.with_variant(variant);
        if variant.captures_orthogonally() {
            position = thinned(&position);
        }
        for (side, moves) in Side::BOTH.into_iter().zip(moves).filter(|_| variant.limits_king_streaks()) {
            if let Some(king) = (position.pieces(side) & position.kings()).first() {
                position = position.with_king_streak(side, KingStreak { king, moves }).unwrap();
            }
        }
        position
    })
}

/// Keeps at most 9 pieces a side: with eight directions, more would make the reference generator too slow.
fn thinned(position: &Position) -> Position {
    let kept = Side::BOTH.into_iter().flat_map(|side| {
        let pieces = position.pieces(side);
        pieces.into_iter().step_by(pieces.count().div_ceil(9).max(1) as usize)
    });
    let pieces = kept.map(|square| (square, position.piece_at(square).unwrap()));
    Position::from_pieces(position.turn(), pieces).unwrap().with_variant(position.variant())
}

pub fn games() -> impl Strategy<Value = Game> {
    let start = prop_oneof![prop::sample::select(Variant::ALL).prop_map(Variant::start), in_a_variant(scattered())];
    (start, prop::collection::vec(any::<Index>(), 0..120)).prop_map(|(start, choices)| {
        let mut game = Game::new(start);
        for choice in choices {
            let moves = game.position().legal_moves();
            if !moves.is_empty() {
                game.play(*choice.get(&moves)).unwrap();
            }
        }
        game
    })
}

pub fn positions() -> impl Strategy<Value = Position> {
    prop_oneof![3 => in_a_variant(scattered()), 1 => in_a_variant(lattices()), 1 => games().prop_map(|game| *game.position())]
}
