//! Seed games: recorded games whose opening positions go into the book before any others.

use std::cmp::Reverse;
use std::collections::HashMap;

use damier_board::{Game, Move, Position};
use damier_engine::book::{Entry, GameCounts};
use damier_pdn::GameResult;

use super::Leaf;

#[derive(Default)]
pub struct SeedGames {
    positions: HashMap<Position, PositionStats>,
    games: usize,
}

struct PositionStats {
    ply: u8,
    moves: HashMap<Move, GameCounts>,
}

impl SeedGames {
    /// Counts up to `plies` moves of a game, starting where it reaches `root`. Returns false if the game plays no move
    /// from `root`.
    pub fn add(&mut self, game: &Game, result: GameResult, root: &Position, plies: u8) -> bool {
        let steps = game.positions().iter().zip(game.moves()).skip_while(|&(position, _)| position != root);
        let mut is_counted = false;
        for (ply, (position, &mv)) in (0..plies).zip(steps) {
            let played =
                self.positions.entry(*position).or_insert_with(|| PositionStats { ply, moves: HashMap::new() });
            played.ply = played.ply.min(ply);
            let counts = played.moves.entry(mv).or_default();
            let count = match result {
                GameResult::Win(side) if side == position.turn() => &mut counts.wins,
                GameResult::Win(_) => &mut counts.losses,
                GameResult::Draw => &mut counts.draws,
                _ => &mut counts.unfinished,
            };
            *count = count.saturating_add(1);
            is_counted = true;
            if position.is_reversible(mv) {
                break;
            }
        }
        self.games += usize::from(is_counted);
        is_counted
    }

    pub fn games(&self) -> usize {
        self.games
    }

    /// Replaces the win, draw and loss counts of an entry's moves by those of the seed games.
    pub(super) fn with_game_counts(&self, position: &Position, mut entry: Entry) -> Entry {
        let played = self.positions.get(position);
        for book_move in &mut entry.moves {
            book_move.games = played.and_then(|played| played.moves.get(&book_move.mv)).copied().unwrap_or_default();
        }
        entry
    }

    pub(super) fn least_played_first(&self) -> Vec<Leaf> {
        let mut positions: Vec<_> = self.positions.iter().collect();
        positions.sort_by_cached_key(|(position, played)| {
            let games: u64 = played.moves.values().map(|counts| counts.total()).sum();
            (games, Reverse(played.ply), position.key().bits())
        });
        positions.into_iter().map(|(&position, played)| (position, played.ply)).collect()
    }
}
