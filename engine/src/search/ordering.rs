//! The order in which a node's moves are tried.

use damier_board::{Move, Ruleset};

use super::history::History;
use super::node::Node;
use crate::transposition::MoveHint;

/// Moves past this many are tried last, in the order of the list.
const RANKED: usize = 32;
/// What a step in a rank's upper 11 bits stands for.
const MERIT_STEP: i32 = 64;
const PICKED: u16 = u16::MAX;

/// Hands out the table's move, then the others by merit. Most nodes end after the first, so nothing is ranked until
/// a second move is asked for, and never sorted in full.
pub(super) struct Picker<'a> {
    moves: &'a mut [Move],
    /// What each move's merit lacks, above its place in the list, so that one minimum finds both.
    ranks: [u16; RANKED],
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
        Self { moves, ranks: [PICKED; RANKED], picked: 0, has_hint }
    }

    /// The next move, with its merit by history.
    #[inline(always)]
    pub fn next(&mut self, node: &Node<impl Ruleset>, history: &History) -> Option<(Move, i32)> {
        let turn = self.picked;
        let unranked = *self.moves.get(turn)?;
        self.picked += 1;
        if turn >= RANKED || turn == 0 && self.has_hint {
            return Some((unranked, 0));
        }
        if turn == usize::from(self.has_hint) {
            let context = history.at(node);
            for place in turn..self.moves.len().min(RANKED) {
                let lack = (History::MAX_MERIT - context.merit(self.moves[place])) as u32 / MERIT_STEP as u32;
                self.ranks[place] = (lack as usize * RANKED + place) as u16;
            }
        }
        let best = usize::from(self.ranks.iter().fold(PICKED, |best, &rank| best.min(rank)));
        self.ranks[best % RANKED] = PICKED;
        Some((self.moves[best % RANKED], History::MAX_MERIT - (best / RANKED) as i32 * MERIT_STEP))
    }

    /// The moves handed out so far.
    #[inline(always)]
    pub fn picked(&self) -> impl Iterator<Item = Move> {
        let is_ranked = self.picked > usize::from(self.has_hint);
        let listed = if is_ranked { self.moves.len().min(RANKED).max(self.picked) } else { self.picked };
        (0..listed)
            .filter(|&place| self.ranks.get(place).is_none_or(|&rank| rank == PICKED))
            .map(|place| self.moves[place])
    }
}
