//! Counts the last plies of a tree breadth first, a batch of positions at a time.
//!
//! A depth-first count spends most of its time on mispredicted branches. Here each batch passes through a series of
//! sieves with no branch, which the compiler spreads over vector lanes. Each sieve settles the common cases and
//! leaves the rest to the next; only rare long captures reach a move list.

mod batch;
mod depth_first;
mod diagonals;
mod frisian;
mod kings;
mod men;

use damier_board::{MoveList, NormalGame, Position, Ruleset, Side, Variant};
use damier_system::cpu::Cpu;

use self::batch::{Batch, Node, Tally};
use self::diagonals::AXES;
use self::frisian::{FrisianMen, LINES};
use self::men::Men;

/// A closure over a node that is sure to be inlined, and so compiled for the CPU level of its caller.
macro_rules! inlined {
    (|$node:ident| $body:expr) => {
        std::convert::identity(
            #[inline(always)]
            |$node: Node| $body,
        )
    };
}

/// The deepest tree that a [`Counter`] takes. Its count is far from overflowing.
pub const MAX_PLIES: u32 = 6;

/// The positions of one ply that wait their turn, by whether the side to move may have a king.
type Ply = [Batch; 2];

/// One thread's batches, all empty between counts.
pub struct Counter {
    batches: Vec<Batch>,
}

impl Counter {
    pub fn new() -> Self {
        Self { batches: vec![Batch::EMPTY; 2 * MAX_PLIES as usize] }
    }

    pub fn count<C: Cpu>(&mut self, cpu: C, position: &Position, depth: u32) -> u64 {
        let variant = position.variant();
        if Side::BOTH.iter().any(|&side| position.king_streak(side).is_some()) {
            return depth_first::count(cpu, position, depth);
        }
        let (mut plies, mut turn) = (&mut self.batches.as_chunks_mut().0[..depth as usize], position.turn());
        let Some(root) = plies.first_mut() else { return 1 };
        root[usize::from((position.own() & position.kings()).any())].push(Node::of(position));
        let mut leaves = 0;
        while let Some((ply, deeper)) = plies.split_first_mut() {
            for (batch, with_kings) in ply.iter_mut().zip([false, true]).filter(|(batch, _)| !batch.is_empty()) {
                leaves += settle(cpu, batch, with_kings, turn, variant, deeper);
            }
            (plies, turn) = (deeper, turn.opponent());
        }
        leaves
    }
}

/// Empties a batch into the deeper plies, and returns the leaves that were counted on the way.
#[inline(never)]
fn settle<C: Cpu>(
    cpu: C,
    batch: &mut Batch,
    with_kings: bool,
    turn: Side,
    variant: Variant,
    deeper: &mut [Ply],
) -> u64 {
    if variant.ends_at_crowning() {
        cpu.run(
            #[inline(always)]
            || batch.sift(inlined!(|node| Tally { moves: 0, unsure: node.crowned(turn).kings == 0 })),
        );
    }
    if with_kings && variant.limits_king_streaks() {
        let (depth, mut leaves) = (deeper.len() as u32 + 1, 0);
        batch.drain(|node| leaves += depth_first::count(cpu, &node.position(turn, variant), depth));
        return leaves;
    }
    let Some((ply, deeper)) = deeper.split_first_mut() else {
        return match (with_kings, turn) {
            (true, _) => cpu.run(
                #[inline(always)]
                || count_with_kings(batch, turn, variant),
            ),
            _ if variant.captures_orthogonally() => cpu.run(
                #[inline(always)]
                || count_frisian_men(batch, turn, variant),
            ),
            (false, Side::White) => cpu.run(
                #[inline(always)]
                || count_men(batch, Side::White),
            ),
            (false, Side::Black) => cpu.run(
                #[inline(always)]
                || count_men(batch, Side::Black),
            ),
        };
    };
    let mover = Mover { cpu, turn, variant, ply, deeper, leaves: 0 };
    if with_kings {
        cpu.run(
            #[inline(always)]
            move || mover.move_with_kings(batch),
        )
    } else if variant.captures_orthogonally() {
        cpu.run(
            #[inline(always)]
            move || mover.move_frisian_men(batch),
        )
    } else {
        cpu.run(
            #[inline(always)]
            move || mover.move_men(batch),
        )
    }
}

#[inline(always)]
fn count_frisian_men(batch: &mut Batch, turn: Side, variant: Variant) -> u64 {
    let mut leaves = batch.sift(inlined!(|node| FrisianMen::of(node.crowned(turn)).tally_short(turn)));
    leaves += batch.sift(inlined!(|node| FrisianMen::of(node.crowned(turn)).tally_double()));
    leaves + count_listed_captures(batch, turn, variant)
}

/// Men that capture diagonally do so alike in all variants, so the generator is spared its tests of the variant.
#[inline(always)]
fn count_men(batch: &mut Batch, turn: Side) -> u64 {
    let mut leaves = batch.sift(inlined!(|node| Men::alone(node).tally_short(turn)));
    leaves += batch.sift(inlined!(|node| Men::alone(node).tally_long()));
    leaves + count_listed_captures(batch, turn, Variant::Normal)
}

#[inline(always)]
fn count_with_kings(batch: &mut Batch, turn: Side, variant: Variant) -> u64 {
    let mut leaves = batch.sift(inlined!(|node| kings::tally_quiet(node, turn)));
    if !variant.halts_behind_king() {
        leaves += batch.sift(inlined!(|node| kings::tally_captures::<1>(node)));
        leaves += batch.sift(inlined!(|node| kings::tally_captures::<2>(node)));
        leaves += batch.sift(inlined!(|node| kings::tally_captures::<3>(node)));
    }
    leaves + count_listed_captures(batch, turn, variant)
}

#[inline(always)]
fn count_listed_captures(batch: &mut Batch, turn: Side, variant: Variant) -> u64 {
    let (mut captures, mut count) = (MoveList::new(), 0);
    batch.drain(inlined!(|node| {
        node.position(turn, variant).captures_into(&mut captures);
        count += captures.len() as u64;
    }));
    count
}

/// Plays the moves of `turn` into the next ply.
struct Mover<'a, C> {
    cpu: C,
    turn: Side,
    variant: Variant,
    ply: &'a mut Ply,
    deeper: &'a mut [Ply],
    leaves: u64,
}

impl<C: Cpu> Mover<'_, C> {
    #[inline(always)]
    fn move_men(mut self, batch: &mut Batch) -> u64 {
        let is_quiet = inlined!(|node| !Men::alone(node).can_jump());
        let takes_one = inlined!(|node| !Men::alone(node).can_jump_twice());
        batch.extract(is_quiet, inlined!(|node| self.step_men(node.crowned(self.turn))));
        batch.extract(takes_one, inlined!(|node| self.jump_once(node.crowned(self.turn))));
        self.play_listed_captures(batch, Variant::Normal)
    }

    #[inline(always)]
    fn move_frisian_men(mut self, batch: &mut Batch) -> u64 {
        let turn = self.turn;
        let is_quiet = inlined!(|node| !FrisianMen::of(node).can_jump());
        let takes_one_man = inlined!(|node| FrisianMen::of(node.crowned(turn)).takes_one_man_at_most());
        batch.extract(is_quiet, inlined!(|node| self.step_men(node.crowned(turn))));
        batch.extract(
            takes_one_man,
            inlined!(|node| self.jump_over(node.crowned(turn), FrisianMen::of(node).victims(), LINES)),
        );
        self.play_listed_captures(batch, self.variant)
    }

    #[inline(always)]
    fn move_with_kings(mut self, batch: &mut Batch) -> u64 {
        let is_quiet = inlined!(|node| !kings::can_jump(node));
        let man_takes_one = inlined!(|node| !(kings::king_can_jump(node) | Men::of(node).can_jump_twice()));
        batch.extract(is_quiet, inlined!(|node| self.step_and_fly(node.crowned(self.turn))));
        batch.extract(man_takes_one, inlined!(|node| self.jump_once(node.crowned(self.turn))));
        self.play_listed_captures(batch, self.variant)
    }

    #[inline(always)]
    fn step_men(&mut self, node: Node) {
        let steps = Men::of(node).steps(self.turn);
        let children = self.batch_after(node);
        for (steps, axis) in steps.into_iter().zip(AXES) {
            children.extend::<8>(steps, |lower| Node {
                own: node.enemy,
                enemy: node.own ^ (lower | lower << axis),
                ..node
            });
        }
    }

    #[inline(always)]
    fn jump_once(&mut self, node: Node) {
        self.jump_over(node, Men::of(node).victims(), AXES);
    }

    #[inline(always)]
    fn jump_over<const N: usize>(&mut self, node: Node, victims: [u64; N], axes: [i32; N]) {
        let children = self.batch_after(node);
        for (victims, axis) in victims.into_iter().zip(axes) {
            children.extend::<2>(victims, |victim| Node {
                own: node.enemy ^ victim,
                enemy: node.own ^ (victim << axis | victim >> axis),
                kings: node.kings & !victim,
            });
        }
    }

    #[inline(always)]
    fn step_and_fly(&mut self, node: Node) {
        self.step_men(node);
        let position = node.position(self.turn, self.variant);
        for king in position.own() & position.kings() {
            let origin = king.bitboard().bits();
            self.batch_after(node).extend::<8>(position.king_reach(king).bits(), |target| Node {
                own: node.enemy,
                enemy: node.own ^ origin ^ target,
                kings: node.kings ^ origin ^ target,
            });
        }
    }

    #[inline(always)]
    fn play_listed_captures(&mut self, batch: &mut Batch, variant: Variant) -> u64 {
        let mut captures = MoveList::new();
        batch.drain(inlined!(|node| {
            let position = node.position(self.turn, variant);
            position.captures_into(&mut captures);
            for &capture in &captures {
                let after = if variant == Variant::Normal {
                    NormalGame::play_unchecked(&position, capture)
                } else {
                    position.play_unchecked(capture)
                };
                self.batch_after(Node::of(&position)).push(Node::of(&after));
            }
        }));
        self.leaves
    }

    /// The batch for the children of a crowned node, with room in it.
    #[inline(always)]
    fn batch_after(&mut self, parent: Node) -> &mut Batch {
        let with_kings = parent.enemy & parent.kings != 0;
        let batch = &mut self.ply[usize::from(with_kings)];
        if batch.is_full() {
            self.leaves += settle(self.cpu, batch, with_kings, self.turn.opponent(), self.variant, self.deeper);
        }
        batch
    }
}
