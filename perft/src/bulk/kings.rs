//! Set-wise move counting for a side with kings. Captures are counted by their landing squares, as those of men are.

use damier_board::Side;

use super::batch::{MoveCount, Node};
use super::diagonals::{Diagonals, by_direction, count_both, shift, slide};
use super::men::Men;

/// Resolves quiet positions. Kings block each other, so no two reach a square in the same direction.
#[inline(always)]
pub fn count_quiet(node: Node, turn: Side) -> MoveCount {
    let kings = Kings::of(node);
    let slides = by_direction!(|step| kings.quiet_moves(step));
    MoveCount { moves: slides.count().wrapping_add(count_both(Men::of(node).steps(turn))), unresolved: can_jump(node) }
}

#[inline(always)]
pub fn can_jump(node: Node) -> bool {
    Men::of(node).can_jump() | king_can_jump(node)
}

#[inline(always)]
pub fn king_can_jump(node: Node) -> bool {
    Kings::of(node).first_jumps().union() != 0
}

/// For a side that must capture. Resolves most captures of up to `JUMPS` pieces, which is 1, 2 or 3.
#[inline(always)]
pub fn count_captures<const JUMPS: u32>(node: Node) -> MoveCount {
    let (men, kings) = (Men::of(node), Kings::of(node));
    let mut chains = Chains { men: men.first_landings(), kings: kings.first_jumps(), unresolved: 0 };
    if JUMPS >= 2 {
        chains = chains.extended(men, kings);
    }
    if JUMPS >= 3 {
        chains = chains.extended(men, kings);
    }
    let landings = kings.landings(chains.kings);
    let (men, kings) = if JUMPS >= 3 { (men.without_own(), kings.without_own()) } else { (men, kings) };
    let longer = men.landings_after(chains.men).union()
        | by_direction!(|step| landings.leading_to(step) & kings.jump_starts(step)).union();
    MoveCount { moves: landings.count().wrapping_add(chains.men.count()), unresolved: chains.unresolved | longer != 0 }
}

/// The longest chains of jumps so far, each given by its direction and the square right behind its last victim.
#[derive(Clone, Copy)]
struct Chains {
    men: Diagonals,
    kings: Diagonals,
    /// Nonzero once two chains have merged, after which the sets would count them as one.
    unresolved: u64,
}

impl Chains {
    /// The chains extended by one jump if any can be, and otherwise unchanged.
    #[inline(always)]
    fn extended(self, men: Men, kings: Kings) -> Self {
        let (by_kings, merged) = kings.jumps_after(self.kings);
        let by_men = men.landings_after(self.men);
        let goes_on = by_kings.union() | by_men.union() != 0;
        Self {
            men: by_men.if_else(goes_on, self.men),
            kings: by_kings.if_else(goes_on, self.kings),
            unresolved: self.unresolved | merged | men.merged(self.men),
        }
    }
}

#[derive(Clone, Copy)]
struct Kings {
    own: u64,
    enemy: u64,
    empty: u64,
}

impl Kings {
    #[inline(always)]
    fn of(node: Node) -> Self {
        Self { own: node.own & node.kings, enemy: node.enemy, empty: node.empty() }
    }

    /// Treats the kings' squares as empty, so that a fourth jump that passes over its origin is not missed.
    #[inline(always)]
    fn without_own(self) -> Self {
        Self { empty: self.empty | self.own, ..self }
    }

    /// The targets of the quiet moves in one direction. A king moves up to nine steps, two more than `slide` covers.
    #[inline(always)]
    fn quiet_moves(self, step: i32) -> u64 {
        let reached = slide(self.own, self.empty, step);
        (reached | shift(self.empty, step) & shift(reached, 2 * step)) & self.empty
    }

    /// The squares right behind the first victims.
    #[inline(always)]
    fn first_jumps(self) -> Diagonals {
        by_direction!(|step| shift(self.run_up(self.own, step) & self.enemy, step) & self.empty)
    }

    /// The squares right behind the next victims, and the squares where two chains merge on their way there.
    #[inline(always)]
    fn jumps_after(self, jumps: Diagonals) -> (Diagonals, u64) {
        let landings = self.landings(jumps);
        // Going straight on is the same capture from every landing square, so only the nearest one is a start.
        let starts = by_direction!(|step| {
            let [left, right] = landings.across(step);
            (jumps.along(step) | left | right) & self.jump_starts(step)
        });
        let run_ups = by_direction!(|step| self.run_up(starts.along(step), step));
        let merged = by_direction!(|step| {
            let [left, right] = landings.across(step);
            starts.along(step) & (left & right | (left | right) & jumps.along(step) | run_ups.along(step))
        });
        (by_direction!(|step| shift(run_ups.along(step) & self.enemy, step)), merged.union())
    }

    #[inline(always)]
    fn landings(self, jumps: Diagonals) -> Diagonals {
        by_direction!(|step| slide(jumps.along(step), self.empty, step))
    }

    /// The squares ahead of `starts`, up to and including the first piece that could be a victim.
    #[inline(always)]
    fn run_up(self, starts: u64, step: i32) -> u64 {
        shift(slide(starts, self.empty, step), step)
    }

    /// The victims of a jump in this direction, and the empty squares from which a king could make it.
    #[inline(always)]
    fn jump_starts(self, step: i32) -> u64 {
        slide(self.enemy & shift(self.empty, -step), self.empty, -step)
    }
}
