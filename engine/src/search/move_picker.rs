//! The order in which a node's moves are tried.

use damier_board::{Move, Ruleset};

use super::history::History;
use super::node::Node;
use crate::tt::TtMove;

/// Moves past this many are tried last, in the order of the list.
const MAX_SCORED: usize = 32;
/// History scores are divided by this to fit the upper 11 bits of a sort key.
const SCORE_STEP: i32 = 64;
const PICKED: u16 = u16::MAX;

/// Hands out the TT move, then the others by history score. The TT move often cuts off, so the others are scored only
/// when one of them is needed, and never sorted in full. Ordering them by the network is far too slow.
pub(super) struct MovePicker<'a> {
    moves: &'a mut [Move],
    /// For each move, how far its history score is below the maximum, with its index in the low 5 bits. The smallest
    /// key thus gives both the best move and its score.
    keys: [u16; MAX_SCORED],
    picked: usize,
    has_tt_move: bool,
}

impl<'a> MovePicker<'a> {
    #[inline(always)]
    pub fn new<R: Ruleset>(moves: &'a mut [Move], tt_move: TtMove) -> Self {
        let mut has_tt_move = false;
        if tt_move != TtMove::NONE
            && let Some(index) = moves.iter().position(|&mv| TtMove::of::<R>(mv) == tt_move)
        {
            moves.swap(0, index);
            has_tt_move = true;
        }
        Self { moves, keys: [PICKED; MAX_SCORED], picked: 0, has_tt_move }
    }

    /// The next move, with its history score.
    #[inline(always)]
    pub fn next(&mut self, node: &Node<impl Ruleset>, history: &History) -> Option<(Move, i32)> {
        let count = self.picked;
        let next_in_list = *self.moves.get(count)?;
        self.picked += 1;
        if count >= MAX_SCORED || count == 0 && self.has_tt_move {
            return Some((next_in_list, 0));
        }
        if count == usize::from(self.has_tt_move) {
            let history = history.at(node);
            for index in count..self.moves.len().min(MAX_SCORED) {
                let below_max = (History::MAX_SCORE - history.score(self.moves[index])) as u32 / SCORE_STEP as u32;
                self.keys[index] = (below_max as usize * MAX_SCORED + index) as u16;
            }
        }
        let best = usize::from(self.keys.iter().fold(PICKED, |best, &key| best.min(key)));
        self.keys[best % MAX_SCORED] = PICKED;
        Some((self.moves[best % MAX_SCORED], History::MAX_SCORE - (best / MAX_SCORED) as i32 * SCORE_STEP))
    }

    #[inline(always)]
    pub fn moves(&self) -> &[Move] {
        self.moves
    }

    /// The moves handed out so far.
    #[inline(always)]
    pub fn picked(&self) -> impl Iterator<Item = Move> {
        let is_scored = self.picked > usize::from(self.has_tt_move);
        let listed = if is_scored { self.moves.len().min(MAX_SCORED).max(self.picked) } else { self.picked };
        (0..listed)
            .filter(|&index| self.keys.get(index).is_none_or(|&key| key == PICKED))
            .map(|index| self.moves[index])
    }
}
