//! The order in which a node's moves are tried.

use damier_board::{Move, Ruleset};

use super::history::History;
use super::node::Node;
use crate::transposition::MoveHint;

/// Moves past this many are tried last, in the order of the list.
const RANKED: usize = 32;

/// Hands out the table's move, then the others by merit. Most nodes end after the first, so nothing is ranked until
/// a second move is asked for, and never sorted in full.
pub(super) struct Picker<'a> {
    moves: &'a mut [Move],
    /// Each move's merit above its place in the list, so that one maximum finds both.
    ranks: [i32; RANKED],
    picked: usize,
    has_hint: bool,
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new<R: Ruleset>(moves: &'a mut [Move], hint: MoveHint) -> Self {
        let mut has_hint = false;
        if hint != MoveHint::NONE
            && let Some(place) = moves.iter().position(|&mv| MoveHint::of::<R>(mv) == hint)
        {
            moves.swap(0, place);
            has_hint = true;
        }
        Self { moves, ranks: [i32::MIN; RANKED], picked: 0, has_hint }
    }

    /// The next move, with its merit by history.
    #[inline(always)]
    pub fn next(&mut self, node: &Node<impl Ruleset>, history: &History) -> Option<(Move, i32)> {
        let place = self.picked;
        let unranked = *self.moves.get(place)?;
        self.picked += 1;
        if place >= RANKED || place == 0 && self.has_hint {
            return Some((unranked, 0));
        }
        let end = self.moves.len().min(RANKED);
        if place == usize::from(self.has_hint) {
            for other in place..end {
                self.ranks[other] = history.merit(node, self.moves[other]) * RANKED as i32 + other as i32;
            }
        }
        let best = self.ranks.iter().fold(i32::MIN, |best, &rank| best.max(rank));
        let found = best as usize % RANKED;
        self.moves.swap(place, found);
        self.ranks[found] = self.ranks[place] - place as i32 + found as i32;
        self.ranks[place] = i32::MIN;
        Some((self.moves[place], best >> RANKED.ilog2()))
    }

    /// The moves handed out so far.
    #[inline(always)]
    pub fn picked(&self) -> &[Move] {
        &self.moves[..self.picked]
    }
}
