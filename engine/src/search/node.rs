//! A position in the tree, and the window it is searched with.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::ops::Neg;

use damier_board::{Captures, DrawCounters, Game, Move, Position, Ruleset};

use super::draws;
use super::eval::EvalState;
use super::history::MoveIndex;
use crate::Score;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<R> {
    pub position: Position,
    pub counters: DrawCounters,
    /// Each side's last quiet move. Captures are skipped, as they are mostly forced.
    pub last_quiet_moves: [MoveIndex; 2],
    pub eval_state: EvalState,
    pub must_capture: bool,
    /// Whether forced captures lie between this node and its parent.
    pub ends_exchange: bool,
    ply: u8,
    ruleset: PhantomData<R>,
}

impl<R: Ruleset> Node<R> {
    pub fn root(game: &Game) -> Self {
        Self {
            position: *game.position(),
            counters: draws::root_counters(game),
            last_quiet_moves: [MoveIndex::NONE; 2],
            eval_state: EvalState::at_root(game.position()),
            must_capture: game.position().has_capture(),
            ends_exchange: false,
            ply: 0,
            ruleset: PhantomData,
        }
    }

    /// The node after the move and the captures that it forces, so either side may be to move there.
    #[inline(always)]
    pub fn child(&self, mv: Move) -> Self {
        let mut child = self.qsearch_child(mv);
        if !self.must_capture {
            child.last_quiet_moves[self.position.turn() as usize] = MoveIndex::of(&self.position, mv);
        }
        child
    }

    /// As [`child`](Self::child), without updating the last quiet moves: qsearch does not order by history.
    #[inline(always)]
    pub fn qsearch_child(&self, mv: Move) -> Self {
        let mut position = R::play_unchecked(&self.position, mv);
        let counters = self.counters_after(mv, &position);
        let mut ply = self.ply + 1;
        let must_capture = play_forced_captures::<R>(&mut position, |_| ply += 1);
        let (eval_state, ends_exchange) = (self.eval_state.inherited(), ply > self.ply + 1);
        Self { position, counters, eval_state, must_capture, ends_exchange, ply, ..*self }
    }

    /// The distance from the root.
    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.ply.into()
    }

    /// Negates a score or a window if `other` has the other side to move. That converts it in either direction.
    #[inline(always)]
    pub fn flip_for<T: Copy + Neg<Output = T>>(&self, other: &Self, value: T) -> T {
        select_unpredictable((self.ply ^ other.ply) & 1 == 0, value, -value)
    }

    /// Whether the move that led here made the opponent capture.
    #[inline(always)]
    pub fn follows_sacrifice(&self) -> bool {
        self.must_capture | self.ends_exchange
    }

    #[inline(always)]
    pub fn has_move(&self) -> bool {
        R::has_move(&self.position)
    }

    /// The score if the side to move has no move here.
    #[inline(always)]
    pub fn terminal_score(&self) -> Score {
        let win = Score::win_in(self.ply());
        if R::winner_without_move(&self.position) == self.position.turn() { win } else { -win }
    }

    /// False in Losing. Lazy evaluation, futility, razoring and qsearch all assume that losing a piece is bad.
    #[inline(always)]
    pub fn material_is_asset(&self) -> bool {
        R::variant(&self.position).material_is_asset()
    }

    /// Whether the opponent could capture if it were to move.
    #[inline(always)]
    pub fn is_threatened(&self) -> bool {
        R::has_capture(&self.position.passed())
    }
}

/// Plays captures for as long as they leave no choice, and tells whether one is still due. It stops once there is a
/// king, since the draw rules must then see every position.
#[inline(always)]
pub(super) fn play_forced_captures<R: Ruleset>(position: &mut Position, mut played: impl FnMut(Move)) -> bool {
    while position.kings().is_empty() {
        match R::count_captures(position) {
            Captures::None => return false,
            Captures::Several => return true,
            Captures::One(mv) => {
                *position = R::play_unchecked(position, mv);
                played(mv);
            }
        }
    }
    R::has_capture(position)
}

/// Scores strictly between `alpha` and `beta` are exact; others are bounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score::new(-Score::INFINITE.hundredths()), beta: Score::INFINITE };

    /// The null window, which asks only whether a score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether an exact score can lie inside, which makes the node a PV node.
    #[inline(always)]
    pub fn is_pv(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline(always)]
    pub fn contains(self, score: Score) -> bool {
        self.alpha < score && score < self.beta
    }
}

/// The same window for the opponent.
impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
