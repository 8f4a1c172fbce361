//! Set-wise move counting for men.
//!
//! Within three jumps a piece cannot return to its origin or to a victim, unless it turns straight back. So each
//! chain that never turns back is a distinct capture, and landing squares count the captures until two chains merge.

use damier_board::Side;

use super::batch::{MoveCount, Node};
use super::diagonals::{AXES, Diagonals, by_direction, count_both, shift};

#[derive(Clone, Copy)]
pub struct Men {
    own: u64,
    enemy: u64,
    empty: u64,
}

impl Men {
    #[inline(always)]
    pub fn of(node: Node) -> Self {
        Self { own: node.own & !node.kings, enemy: node.enemy, empty: node.empty() }
    }

    /// A cheaper [`of`](Self::of), for when the side to move has no king.
    #[inline(always)]
    pub fn alone(node: Node) -> Self {
        Self { own: node.own, enemy: node.enemy, empty: node.empty() }
    }

    /// For each axis, the quiet moves, each given by its lower square: the target for White, the origin for Black.
    #[inline(always)]
    pub fn steps(self, turn: Side) -> [u64; 2] {
        let (lower, higher) = if turn == Side::White { (self.empty, self.own) } else { (self.own, self.empty) };
        [lower & higher >> AXES[0], lower & higher >> AXES[1]]
    }

    /// For each axis, the victim of every first jump.
    #[inline(always)]
    pub fn victims(self) -> [u64; 2] {
        let victims = self.first_victims();
        [victims.along(AXES[0]) | victims.along(-AXES[0]), victims.along(AXES[1]) | victims.along(-AXES[1])]
    }

    #[inline(always)]
    pub fn can_jump(self) -> bool {
        self.first_victims().union() != 0
    }

    #[inline(always)]
    pub fn can_jump_twice(self) -> bool {
        self.first_landings().union() & self.jump_starts() != 0
    }

    /// Resolves quiet positions and captures of one piece.
    #[inline(always)]
    pub fn count_short(self, turn: Side) -> MoveCount {
        let (victims, steps) = (self.victims(), self.steps(turn));
        let if_quiet = if victims[0] | victims[1] == 0 { u64::MAX } else { 0 };
        let moves = count_both([victims[0] | steps[0] & if_quiet, victims[1] | steps[1] & if_quiet]);
        MoveCount { moves, unresolved: self.can_jump_twice() }
    }

    /// For positions in which a man can jump twice. Resolves most captures of two or three pieces.
    #[inline(always)]
    pub fn count_long(self) -> MoveCount {
        let second = self.landings_after(self.first_landings());
        let third = self.landings_after(second);
        let has_third = third.union() != 0;
        let fourth = self.without_own().landings_after(third);
        let unsure = self.merged(self.first_landings()) | fourth.union() | if has_third { second.shared() } else { 0 };
        MoveCount { moves: third.if_else(has_third, second).count(), unresolved: unsure != 0 }
    }

    #[inline(always)]
    pub fn first_landings(self) -> Diagonals {
        let victims = self.first_victims();
        by_direction!(|step| shift(victims.along(step), step))
    }

    #[inline(always)]
    pub fn landings_after(self, landings: Diagonals) -> Diagonals {
        by_direction!(|step| shift(shift(landings.leading_to(step), step) & self.exposed(step), step))
    }

    /// The squares where two chains land and from which they might go on.
    #[inline(always)]
    pub fn merged(self, landings: Diagonals) -> u64 {
        landings.shared() & self.jump_starts()
    }

    /// Treats the men's squares as empty, so that a fourth jump that ends on its origin is not missed.
    #[inline(always)]
    pub fn without_own(self) -> Self {
        Self { empty: self.empty | self.own, ..self }
    }

    #[inline(always)]
    fn first_victims(self) -> Diagonals {
        by_direction!(|step| shift(self.own, step) & self.exposed(step))
    }

    /// The enemy pieces with an empty square behind them.
    #[inline(always)]
    fn exposed(self, step: i32) -> u64 {
        self.enemy & shift(self.empty, -step)
    }

    /// The empty squares from which a man could jump.
    #[inline(always)]
    fn jump_starts(self) -> u64 {
        by_direction!(|step| shift(self.exposed(step) & self.exposed(-step), step)).union()
    }
}
