//! Random positions and games.

use damier_board::{Bitboard, Game, Piece, Position, Rank, Side};
use proptest::prelude::*;
use proptest::sample::Index;

/// Each square is drawn alone, with its own odds for each position: from bare endings to a board with no room.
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

pub fn games() -> impl Strategy<Value = Game> {
    let start = prop_oneof![Just(Position::START), scattered()];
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
    prop_oneof![3 => scattered(), 1 => lattices(), 1 => games().prop_map(|game| *game.position())]
}
