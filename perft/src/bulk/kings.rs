//! The moves of a side with kings, as sets. Captures are counted by their landing squares, as those of men are.

use damier_board::Side;

use super::batch::{Node, Tally};
use super::diagonals::{Diagonals, count_both, shift, slide};
use super::men::Men;

/// Sure unless a capture is due. Kings block each other, so no two reach a square in the same direction.
#[inline(always)]
pub fn tally_quiet(node: Node, turn: Side) -> Tally {
    let kings = Kings::of(node);
    let flights = Diagonals::new(|step| kings.flights(step));
    Tally { moves: flights.count().wrapping_add(count_both(Men::of(node).steps(turn))), unsure: can_jump(node) }
}

#[inline(always)]
pub fn can_jump(node: Node) -> bool {
    Men::of(node).can_jump() | king_can_jump(node)
}

#[inline(always)]
pub fn king_can_jump(node: Node) -> bool {
    Kings::of(node).first_jumps().union() != 0
}

/// For a side that must capture. Sure of most captures of up to `JUMPS` pieces, which is 1, 2 or 3.
#[inline(always)]
pub fn tally_captures<const JUMPS: u32>(node: Node) -> Tally {
    let (men, kings) = (Men::of(node), Kings::of(node));
    let mut chains = Chains { men: men.first_landings(), kings: kings.first_jumps(), doubts: 0 };
    if JUMPS >= 2 {
        chains = chains.extended(men, kings);
    }
    if JUMPS >= 3 {
        chains = chains.extended(men, kings);
    }
    let landings = kings.landings(chains.kings);
    let (men, kings) = if JUMPS >= 3 { (men.lifted(), kings.lifted()) } else { (men, kings) };
    let longer = men.landings_after(chains.men).union()
        | Diagonals::new(|step| landings.leading_to(step) & kings.springboards(step)).union();
    Tally { moves: landings.count().wrapping_add(chains.men.count()), unsure: chains.doubts | longer != 0 }
}

/// The longest chains of jumps so far, by the square right behind their last victim.
#[derive(Clone, Copy)]
struct Chains {
    men: Diagonals,
    kings: Diagonals,
    /// Not empty once two chains have merged, and so are counted as one.
    doubts: u64,
}

impl Chains {
    /// One jump longer, if any chain can be.
    #[inline(always)]
    fn extended(self, men: Men, kings: Kings) -> Self {
        let (by_kings, merged) = kings.jumps_after(self.kings);
        let by_men = men.landings_after(self.men);
        let goes_on = by_kings.union() | by_men.union() != 0;
        Self {
            men: by_men.if_else(goes_on, self.men),
            kings: by_kings.if_else(goes_on, self.kings),
            doubts: self.doubts | merged | men.merged(self.men),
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

    /// A fourth jump may pass over the origin. With every king's square empty, none is missed.
    #[inline(always)]
    fn lifted(self) -> Self {
        Self { empty: self.empty | self.own, ..self }
    }

    /// A flight has up to nine steps, two more than a slide.
    #[inline(always)]
    fn flights(self, step: i32) -> u64 {
        let reached = slide(self.own, self.empty, step);
        (reached | shift(self.empty, step) & shift(reached, 2 * step)) & self.empty
    }

    /// The squares right behind the first victims.
    #[inline(always)]
    fn first_jumps(self) -> Diagonals {
        Diagonals::new(|step| shift(self.run_up(self.own, step) & self.enemy, step) & self.empty)
    }

    /// The squares right behind the next victims, and the squares where two chains merge on their way there.
    #[inline(always)]
    fn jumps_after(self, jumps: Diagonals) -> (Diagonals, u64) {
        let landings = self.landings(jumps);
        // Going straight on is the same capture from every landing square, so it sets off from the nearest only.
        let starts = Diagonals::new(|step| {
            let [left, right] = landings.across(step);
            (jumps.along(step) | left | right) & self.springboards(step)
        });
        let run_ups = Diagonals::new(|step| self.run_up(starts.along(step), step));
        let merged = Diagonals::new(|step| {
            let [left, right] = landings.across(step);
            starts.along(step) & (left & right | (left | right) & jumps.along(step) | run_ups.along(step))
        });
        (Diagonals::new(|step| shift(run_ups.along(step) & self.enemy, step)), merged.union())
    }

    #[inline(always)]
    fn landings(self, jumps: Diagonals) -> Diagonals {
        Diagonals::new(|step| slide(jumps.along(step), self.empty, step))
    }

    /// The squares ahead of `starts`, up to and including the first piece that could be a victim.
    #[inline(always)]
    fn run_up(self, starts: u64, step: i32) -> u64 {
        shift(slide(starts, self.empty, step), step)
    }

    /// The victims of a jump in this direction, and the empty squares from which a king could make it.
    #[inline(always)]
    fn springboards(self, step: i32) -> u64 {
        slide(self.enemy & shift(self.empty, -step), self.empty, -step)
    }
}
