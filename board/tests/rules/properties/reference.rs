//! The rules on a plain 10x10 grid, sharing nothing with the bitboards but the square numbers.

use std::collections::{BTreeMap, BTreeSet};

use damier_board::{Move, Piece, Position, Rank, Side, Square, Variant};

type Point = (i32, i32);
const DIAGONALS: [Point; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const ROWS_AND_COLUMNS: [Point; 4] = [(0, -2), (0, 2), (-2, 0), (2, 0)];

/// A move's origin, target and victims, by number.
pub type Effect = (u32, u32, BTreeSet<u32>);

pub fn effect(mv: Move) -> Effect {
    (mv.origin().number(), mv.target().number(), mv.victims().into_iter().map(Square::number).collect())
}

/// One route of a move: the squares on which the piece lands and the pieces that it jumps, both in order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path {
    pub stops: Vec<u32>,
    pub victims: Vec<u32>,
}

impl Path {
    pub fn effect(&self) -> Effect {
        (self.stops[0], *self.stops.last().unwrap(), self.victims.iter().copied().collect())
    }
}

fn point(number: u32) -> Point {
    let (row, place) = ((number as i32 - 1) / 5, (number as i32 - 1) % 5);
    (row, 2 * place + (row + 1) % 2)
}

/// The squares from this one to the edge.
fn line(number: u32, (down, right): Point) -> impl Iterator<Item = u32> {
    let (row, column) = point(number);
    (1..)
        .map(move |steps| (row + steps * down, column + steps * right))
        .take_while(|(row, column)| (0..10).contains(row) && (0..10).contains(column))
        .map(|(row, column)| (5 * row + column / 2 + 1) as u32)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pieces: BTreeMap<u32, Piece>,
    turn: Side,
    variant: Variant,
    /// For each side, a king's square and its moves in a row.
    streaks: [Option<(u32, u32)>; 2],
}

impl Grid {
    pub fn of(position: &Position) -> Self {
        let piece = |number| Some((number, position.piece_at(Square::from_number(number)?)?));
        let streak = |side| position.king_streak(side).map(|streak| (streak.king.number(), streak.moves));
        let (turn, variant) = (position.turn(), position.variant());
        Self { pieces: (1..=50).filter_map(piece).collect(), turn, variant, streaks: Side::BOTH.map(streak) }
    }

    fn is_frisian(&self) -> bool {
        matches!(self.variant, Variant::Frisian | Variant::Frysk)
    }

    fn is_king(&self, number: u32) -> bool {
        self.pieces.get(&number).is_some_and(|piece| piece.rank == Rank::King)
    }

    /// The priority of a move. Only the moves of the highest priority are legal.
    fn precedence(&self, path: &Path) -> (usize, bool) {
        if self.is_frisian() && !path.victims.is_empty() {
            let value = path.victims.iter().map(|&victim| if self.is_king(victim) { 199 } else { 100 }).sum();
            (value, self.is_king(path.stops[0]))
        } else {
            (path.victims.len(), false)
        }
    }

    pub fn legal_paths(&self) -> BTreeSet<Path> {
        if self.variant == Variant::Breakthrough && (1..=50).any(|number| self.is_king(number)) {
            return BTreeSet::new();
        }
        let mut paths = Vec::new();
        for (&origin, &piece) in self.pieces.iter().filter(|(_, piece)| piece.side == self.turn) {
            let mut lifted = self.clone();
            lifted.pieces.remove(&origin);
            if self.streaks[self.turn as usize] != Some((origin, 3)) {
                lifted.add_steps(origin, piece.rank, &mut paths);
            }
            lifted.add_jumps(&Path { stops: vec![origin], victims: Vec::new() }, piece.rank, &mut paths);
        }
        let max = paths.iter().map(|path| self.precedence(path)).max();
        paths.into_iter().filter(|path| Some(self.precedence(path)) == max).collect()
    }

    pub fn after(&self, (origin, target, victims): &Effect) -> Self {
        let mut pieces = self.pieces.clone();
        let mut piece = pieces.remove(origin).unwrap();
        if point(*target).0 == if self.turn == Side::White { 0 } else { 9 } {
            piece.rank = Rank::King;
        }
        pieces.retain(|number, _| !victims.contains(number));
        pieces.insert(*target, piece);
        let mut streaks = self.streaks;
        streaks[self.turn as usize] = match streaks[self.turn as usize] {
            _ if !self.is_frisian() || !self.is_king(*origin) || !victims.is_empty() => None,
            Some((king, moves)) if king == *origin => Some((*target, moves + 1)),
            _ => Some((*target, 1)),
        };
        for (side, streak) in Side::BOTH.into_iter().zip(&mut streaks) {
            let has_man = pieces.values().any(|&piece| piece == Piece { side, rank: Rank::Man });
            *streak = streak.filter(|(king, _)| has_man && !victims.contains(king));
        }
        Self { pieces, turn: self.turn.opponent(), variant: self.variant, streaks }
    }

    fn free_run(&self, from: u32, direction: Point, rank: Rank) -> impl Iterator<Item = u32> {
        let range = if rank == Rank::King { 9 } else { 1 };
        line(from, direction).take_while(|number| !self.pieces.contains_key(number)).take(range)
    }

    fn add_steps(&self, origin: u32, rank: Rank, paths: &mut Vec<Path>) {
        let forward = if self.turn == Side::White { -1 } else { 1 };
        for direction in DIAGONALS.into_iter().filter(|&(down, _)| rank == Rank::King || down == forward) {
            let targets = self.free_run(origin, direction, rank);
            paths.extend(targets.map(|target| Path { stops: vec![origin, target], victims: Vec::new() }));
        }
    }

    fn add_jumps(&self, path: &Path, rank: Rank, paths: &mut Vec<Path>) {
        let at = *path.stops.last().unwrap();
        for direction in DIAGONALS.into_iter().chain(ROWS_AND_COLUMNS.into_iter().filter(|_| self.is_frisian())) {
            let run_up = if rank == Rank::King { self.free_run(at, direction, rank).count() } else { 0 };
            let Some(victim) = line(at, direction).nth(run_up) else { continue };
            if self.pieces.get(&victim).is_none_or(|piece| piece.side == self.turn) || path.victims.contains(&victim) {
                continue;
            }
            for (flown, landing) in self.free_run(victim, direction, rank).enumerate() {
                let mut longer = path.clone();
                longer.stops.push(landing);
                longer.victims.push(victim);
                self.add_jumps(&longer, rank, paths);
                if flown == 0 || self.variant != Variant::Killer || !self.is_king(victim) {
                    paths.push(longer);
                }
            }
        }
    }
}
