//! A player's openings as a tree, and the lines in which they score worst.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use damier_board::{Move, Position, Side};

use super::{Occurrence, Preparation, Tally};
use crate::exchange::after;

const TREE_PLIES: usize = 16;
/// A line of one game is followed this far past the point where it leaves the others.
const LONE_PLIES: usize = 4;
/// A branch has at least one in this many of the games, which keeps the tree to a page or two.
const RAREST_BRANCH: usize = 30;
const WEAK_LINE_PLIES: usize = 20;
const MAX_WEAK_LINES: usize = 3;

/// Moves that all the branch's games share, and the ways in which they go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// The position before `moves`, and the plies that led to it.
    pub position: Position,
    pub ply: usize,
    /// None for the branch that gathers the rare moves.
    pub moves: Vec<Move>,
    pub tally: Tally,
    pub branches: Vec<Self>,
}

pub struct WeakLine {
    /// The moves of one of the games. The others may reach the position in another order.
    pub moves: Vec<Move>,
    pub position: Position,
    pub tally: Tally,
    pub occurrences: Vec<Occurrence>,
}

impl Preparation {
    /// The tree of the player's games with one colour, the most played move first.
    pub fn repertoire(&self, side: Side) -> Vec<Branch> {
        let games = self.games_with(side);
        self.branches(&games, self.variant.start(), 0, games.len().div_ceil(RAREST_BRANCH))
    }

    fn branches(&self, games: &[usize], position: Position, ply: usize, min_games: usize) -> Vec<Branch> {
        let mut groups: Vec<(Move, Vec<usize>)> = Vec::new();
        for &game in games {
            let Some(&mv) = self.games[game].opening.get(ply).filter(|_| ply < TREE_PLIES) else { continue };
            match groups.iter_mut().find(|group| group.0 == mv) {
                Some(group) => group.1.push(game),
                None => groups.push((mv, vec![game])),
            }
        }
        groups.sort_by_key(|(_, games)| Reverse(games.len()));
        let (common, rare): (Vec<_>, Vec<_>) = groups.into_iter().partition(|(_, games)| games.len() >= min_games);
        let mut branches: Vec<_> =
            common.iter().map(|(_, games)| self.branch(games, position, ply, min_games)).collect();
        if !branches.is_empty() && !rare.is_empty() {
            let tally = self.tally(rare.into_iter().flat_map(|(_, games)| games));
            branches.push(Branch { position, ply, moves: Vec::new(), tally, branches: Vec::new() });
        }
        branches
    }

    fn branch(&self, games: &[usize], position: Position, ply: usize, min_games: usize) -> Branch {
        let last_ply = if games.len() == 1 { ply + LONE_PLIES } else { TREE_PLIES };
        let shared = self.games[games[0]].opening.iter().enumerate().take(last_ply).skip(ply);
        let is_shared = |&(at, mv): &(usize, &Move)| games.iter().all(|&it| self.games[it].opening.get(at) == Some(mv));
        let moves: Vec<_> = shared.take_while(is_shared).map(|(_, &mv)| mv).collect();
        let further = || self.branches(games, after(&position, &moves), ply + moves.len(), min_games);
        let branches = if games.len() > 1 { further() } else { Vec::new() };
        Branch { position, ply, moves, tally: self.tally(games.iter().copied()), branches }
    }

    /// The positions of two games or more from which the player scores least, for the number of games. Each has mostly
    /// other games than those before it.
    pub fn weak_lines(&self, side: Side) -> Vec<WeakLine> {
        let games = self.games_with(side);
        let Some(usual) = self.tally(games.iter().copied()).score() else { return Vec::new() };
        // A shortfall counts in standard errors, so that two lost games do not outweigh a poor score in fifty.
        let shortfall = |tally: Tally| tally.score().map_or(0.0, |it| (usual - it) * (tally.finished() as f64).sqrt());
        let lines = self.positions_of(&games).into_iter().filter(|(_, occurrences)| occurrences.len() > 1);
        let lines = lines.map(|(position, occurrences)| {
            let (Occurrence { game, ply }, tally) = (occurrences[0], self.tally(occurrences.iter().map(|it| it.game)));
            WeakLine { moves: self.games[game].opening[..ply].to_vec(), position, tally, occurrences }
        });
        let mut lines: Vec<_> = lines.filter(|line| line.tally.finished() > 1 && shortfall(line.tally) > 0.0).collect();
        lines.sort_by_key(|line| (Reverse(line.moves.len()), line.occurrences[0].game));
        lines.sort_by(|a, b| shortfall(b.tally).total_cmp(&shortfall(a.tally)));
        let mut shown = HashSet::new();
        let is_new = |line: &WeakLine| {
            let known = line.occurrences.iter().filter(|it| shown.contains(&it.game)).count();
            let is_new = 2 * known < line.occurrences.len();
            shown.extend(line.occurrences.iter().map(|it| it.game).filter(|_| is_new));
            is_new
        };
        lines.into_iter().filter(is_new).take(MAX_WEAK_LINES).collect()
    }

    fn positions_of(&self, games: &[usize]) -> HashMap<Position, Vec<Occurrence>> {
        let mut positions = HashMap::<_, Vec<Occurrence>>::new();
        for &game in games {
            let mut position = self.variant.start();
            for (ply, &mv) in (1..=WEAK_LINE_PLIES).zip(&self.games[game].opening) {
                position = position.play_unchecked(mv);
                positions.entry(position).or_default().push(Occurrence { game, ply });
            }
        }
        positions
    }
}
