//! Traversals of the book's graph of positions. None follows a king's quiet move, so they meet no cycles.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::ops::Range;

use damier_board::{Move, Position};
use damier_engine::Score;
use damier_engine::book::{BookMove, Variety};

use super::{Entries, Leaf};

/// The cost of one ply, in hundredths of a man: a line that loses this much against the best is expanded one ply less
/// deep.
const PLY_COST: i32 = 1;
/// The cost of any move but the best. Openings have so many equal moves that a book without it grows broad and shallow.
const SIDE_LINE_COST: i32 = 5;
/// A main line earns a ply's cost at each of these plies, or it would get no more positions than any of the thousands
/// of lines that the first plies open.
const HEAD_START_PLIES: Range<u8> = 4..10;

/// The position after a move, or `None` for a reversible move, at which book lines end.
pub fn follow(position: &Position, mv: Move) -> Option<Position> {
    (!position.is_reversible(mv)).then(|| position.play_unchecked(mv))
}

/// Backs up scores by negamax: a move that leads to a book position gets the negated score of the best reply there.
pub fn back_up(entries: &Entries) {
    let positions: Vec<_> = entries.iter().map(|item| *item.key()).collect();
    let mut values = HashMap::with_capacity(positions.len());
    for position in positions {
        value(entries, position, &mut values);
    }
}

fn value(entries: &Entries, position: Position, values: &mut HashMap<Position, i16>) -> Option<i16> {
    if let Some(&known) = values.get(&position) {
        return Some(known);
    }
    // The moves are taken out of the map, since holding its lock during the recursion could deadlock.
    let mut moves = std::mem::take(&mut entries.get_mut(&position)?.moves);
    for book_move in &mut moves {
        if let Some(reply) = follow(&position, book_move.mv).and_then(|next| value(entries, next, values)) {
            let one_ply_further = if Score::new(reply.into()).is_decisive() { reply - reply.signum() } else { reply };
            book_move.score = one_ply_further.saturating_neg();
        }
    }
    let best = moves.iter().map(|book_move| book_move.score).max();
    entries.get_mut(&position)?.moves = moves;
    values.insert(position, best?);
    best
}

/// The `count` unexpanded positions that are cheapest to reach, by Dijkstra's algorithm.
pub fn cheapest_leaves(entries: &Entries, root: Position, main_lines: &HashSet<Position>, count: usize) -> Vec<Leaf> {
    // Ties are broken by Zobrist key, so that the result does not depend on the order of an entry's moves.
    let (mut queue, mut reached) = (BinaryHeap::from([Reverse((0, 0_u8, root.key().bits(), 0))]), vec![root]);
    let (mut visited, mut leaves) = (HashSet::new(), Vec::new());
    while leaves.len() < count
        && let Some(Reverse((cost, ply, _, index))) = queue.pop()
    {
        let position = reached[index];
        if !visited.insert(position) || !position.has_move() {
            continue;
        }
        let Some(entry) = entries.get(&position) else {
            leaves.push((position, ply));
            continue;
        };
        let Some(best) = entry.moves.iter().max_by_key(|it| (it.score, position.play_unchecked(it.mv).key().bits()))
        else {
            continue;
        };
        for book_move in &entry.moves {
            if let Some(next) = follow(&position, book_move.mv) {
                let step = if main_lines.contains(&next) {
                    -PLY_COST * i32::from(HEAD_START_PLIES.contains(&ply))
                } else {
                    PLY_COST + move_cost(best, book_move, ply)
                };
                queue.push(Reverse((cost + step, ply.saturating_add(1), next.key().bits(), reached.len())));
                reached.push(next);
            }
        }
    }
    leaves
}

/// The cost of leaving the best line. It is waived for a move that will be played anyway: one from the seed games, or
/// one that the engine may pick at random with its default [`Variety`].
fn move_cost(best: &BookMove, book_move: &BookMove, ply: u8) -> i32 {
    let (loss, variety) = (best.score.abs_diff(book_move.score), Variety::default());
    let is_played = book_move.games.total() > 0 || ply < variety.plies && loss <= variety.margin.into();
    if is_played || book_move == best { 0 } else { SIDE_LINE_COST + i32::from(loss) }
}

/// Lowers each entry's ply to the length of the shortest path to it from the root.
pub fn shorten_plies(entries: &Entries, root: Position) {
    let (mut queue, mut visited) = (VecDeque::from([(root, 0_u8)]), HashSet::new());
    while let Some((position, ply)) = queue.pop_front() {
        if let Some(mut entry) = entries.get_mut(&position).filter(|_| visited.insert(position)) {
            entry.ply = entry.ply.min(ply);
            let children = entry.moves.iter().filter_map(|book_move| follow(&position, book_move.mv));
            queue.extend(children.map(|next| (next, ply.saturating_add(1))));
        }
    }
}

#[cfg(test)]
mod tests {
    use damier_engine::book::{Entry, GameCounts};

    use super::*;

    fn after(moves: &str) -> Position {
        let play = |position: Position, text| position.play_unchecked(position.parse_move(text).unwrap());
        moves.split_whitespace().fold(Position::START, play)
    }

    /// Moves that are not named lose a man.
    fn entry(moves: &str, scores: &[(&str, i16)]) -> (Position, Entry) {
        let score = |mv: Move| scores.iter().find(|(text, _)| *text == mv.to_string()).map_or(-100, |named| named.1);
        let book_move = |&mv| BookMove { mv, score: score(mv), games: GameCounts::default() };
        (after(moves), Entry { ply: 99, moves: after(moves).legal_moves().iter().map(book_move).collect() })
    }

    #[test]
    fn a_refuted_move_drops_out() {
        let entries = Entries::from_iter([
            entry("", &[("32-28", 10), ("33-28", 0), ("31-27", -10)]),
            entry("32-28", &[("19-23", -10)]),
        ]);
        assert_eq!(
            cheapest_leaves(&entries, Position::START, &HashSet::new(), 2),
            [(after("32-28 19-23"), 2), (after("33-28"), 1)]
        );
        let (position, refutation) = entry("32-28 19-23", &[("28x19x23", -50)]);
        entries.insert(position, refutation);
        back_up(&entries);
        assert!(entries.get(&Position::START).unwrap().moves.iter().any(|book_move| book_move.score == -50));
        assert_eq!(
            cheapest_leaves(&entries, Position::START, &HashSet::new(), 2),
            [(after("33-28"), 1), (after("31-27"), 1)]
        );
    }

    #[test]
    fn one_of_two_equal_moves_is_followed_first() {
        let entries = Entries::from_iter([
            entry("", &[("32-28", 0)]),
            entry("32-28", &[("16-21", 0)]),
            entry("32-28 16-21", &[("31-26", 0)]),
            entry("32-28 16-21 31-26", &[("11-16", 0)]),
            entry("32-28 16-21 31-26 11-16", &[("37-32", 0), ("38-32", 0)]),
        ]);
        let first_leaf = || cheapest_leaves(&entries, Position::START, &HashSet::new(), 1)[0];
        let (position, _) = first_leaf();
        let moves = position.legal_moves();
        let moves = moves.iter().map(|&mv| BookMove { mv, score: 0, games: GameCounts::default() }).collect();
        entries.insert(position, Entry { ply: 5, moves });
        assert_eq!(first_leaf().1, 6);
    }

    #[test]
    fn a_main_line_comes_first_whatever_it_loses() {
        let entries = Entries::from_iter([entry("", &[("32-28", 10)]), entry("35-30", &[("20-25", 0)])]);
        let main_lines = HashSet::from([after("35-30"), after("35-30 16-21")]);
        assert_eq!(cheapest_leaves(&entries, Position::START, &main_lines, 1), [(after("35-30 16-21"), 2)]);
    }
}
