//! Counts the last plies of a tree breadth first, a batch of positions at a time.
//!
//! A depth-first count spends most of its time on mispredicted branches. Here each batch passes through a series of
//! branchless filters, which the compiler vectorises. Each filter resolves the common cases and leaves the rest to the
//! next, so only rare long captures need a move list. For that speed the filters restate how pieces move and capture,
//! and tests compare them with `damier-board`.

mod batch;
mod depth_first;
mod diagonals;
mod frisian;
mod kings;
mod men;

use damier_board::{MoveList, NormalGame, Position, Ruleset, Side, Variant};
use damier_system::cpu::Cpu;

use self::batch::{Batch, MoveCount, Node};
use self::diagonals::AXES;
use self::frisian::{FrisianMen, LINES};
use self::men::Men;

/// A closure over a node that is always inlined, and so compiled for the instruction set of its caller.
macro_rules! inlined {
    (|$node:ident| $body:expr) => {
        std::convert::identity(
            #[inline(always)]
            |$node: Node| $body,
        )
    };
}

/// The maximum depth of a [`BulkCounter`]. A count at this depth is far from overflowing.
pub const MAX_PLIES: u32 = 6;

/// The pending positions of one ply: those in which the side to move has no king, and those in which it has one.
type Ply = [Batch; 2];

/// One thread's batches, all empty between counts.
pub struct BulkCounter {
    batches: Vec<Batch>,
}

impl BulkCounter {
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
                leaves += flush(cpu, batch, with_kings, turn, variant, deeper);
            }
            (plies, turn) = (deeper, turn.opponent());
        }
        leaves
    }
}

/// Empties a batch, by counting its moves at the last ply or else by expanding it. Returns the leaves counted.
#[inline(never)]
fn flush<C: Cpu>(cpu: C, batch: &mut Batch, with_kings: bool, turn: Side, variant: Variant, deeper: &mut [Ply]) -> u64 {
    if variant.ends_at_crowning() {
        cpu.run(
            #[inline(always)]
            || batch.filter(cpu, inlined!(|node| MoveCount { moves: 0, unresolved: node.crowned(turn).kings == 0 })),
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
                || count_with_kings(cpu, batch, turn, variant),
            ),
            _ if variant.captures_orthogonally() => cpu.run(
                #[inline(always)]
                || count_frisian_men(cpu, batch, turn, variant),
            ),
            (false, Side::White) => cpu.run(
                #[inline(always)]
                || count_men(cpu, batch, Side::White),
            ),
            (false, Side::Black) => cpu.run(
                #[inline(always)]
                || count_men(cpu, batch, Side::Black),
            ),
        };
    };
    let expander = Expander { cpu, turn, variant, ply, deeper, leaves: 0 };
    if with_kings {
        cpu.run(
            #[inline(always)]
            move || expander.expand_with_kings(batch),
        )
    } else if variant.captures_orthogonally() {
        cpu.run(
            #[inline(always)]
            move || expander.expand_frisian_men(batch),
        )
    } else {
        cpu.run(
            #[inline(always)]
            move || expander.expand_men(batch),
        )
    }
}

#[inline(always)]
fn count_frisian_men(cpu: impl Cpu, batch: &mut Batch, turn: Side, variant: Variant) -> u64 {
    let mut leaves = batch.filter(cpu, inlined!(|node| FrisianMen(node.crowned(turn)).count_short(turn)));
    leaves += batch.filter(cpu, inlined!(|node| FrisianMen(node.crowned(turn)).count_double()));
    leaves + count_listed_captures(batch, turn, variant)
}

/// Men capture alike in all diagonal variants, so passing `Variant::Normal` spares the generator its variant tests.
#[inline(always)]
fn count_men(cpu: impl Cpu, batch: &mut Batch, turn: Side) -> u64 {
    let mut leaves = batch.filter(cpu, inlined!(|node| Men::alone(node).count_short(turn)));
    leaves += batch.filter(cpu, inlined!(|node| Men::alone(node).count_long()));
    leaves + count_listed_captures(batch, turn, Variant::Normal)
}

#[inline(always)]
fn count_with_kings(cpu: impl Cpu, batch: &mut Batch, turn: Side, variant: Variant) -> u64 {
    let mut leaves = batch.filter(cpu, inlined!(|node| kings::count_quiet(node, turn)));
    if !variant.halts_behind_king() {
        leaves += batch.filter(cpu, inlined!(|node| kings::count_captures::<1>(node)));
        leaves += batch.filter(cpu, inlined!(|node| kings::count_captures::<2>(node)));
        leaves += batch.filter(cpu, inlined!(|node| kings::count_captures::<3>(node)));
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

/// Makes the moves of a batch's positions, and adds the resulting positions to the next ply's batches.
struct Expander<'a, C> {
    cpu: C,
    turn: Side,
    variant: Variant,
    ply: &'a mut Ply,
    deeper: &'a mut [Ply],
    leaves: u64,
}

impl<C: Cpu> Expander<'_, C> {
    #[inline(always)]
    fn expand_men(mut self, batch: &mut Batch) -> u64 {
        let is_quiet = inlined!(|node| !Men::alone(node).can_jump());
        let takes_one = inlined!(|node| !Men::alone(node).can_jump_twice());
        batch.extract(self.cpu, is_quiet, inlined!(|node| self.step_men(node.crowned(self.turn))));
        batch.extract(self.cpu, takes_one, inlined!(|node| self.jump_once(node.crowned(self.turn))));
        self.play_listed_captures(batch, Variant::Normal)
    }

    #[inline(always)]
    fn expand_frisian_men(mut self, batch: &mut Batch) -> u64 {
        let turn = self.turn;
        let is_quiet = inlined!(|node| !FrisianMen(node).can_jump());
        let takes_one_man = inlined!(|node| FrisianMen(node.crowned(turn)).takes_one_man_at_most());
        batch.extract(self.cpu, is_quiet, inlined!(|node| self.step_men(node.crowned(turn))));
        batch.extract(
            self.cpu,
            takes_one_man,
            inlined!(|node| self.jump_over(node.crowned(turn), FrisianMen(node).victims(), LINES)),
        );
        self.play_listed_captures(batch, self.variant)
    }

    #[inline(always)]
    fn expand_with_kings(mut self, batch: &mut Batch) -> u64 {
        let is_quiet = inlined!(|node| !kings::can_jump(node));
        let man_takes_one = inlined!(|node| !(kings::king_can_jump(node) | Men::of(node).can_jump_twice()));
        batch.extract(self.cpu, is_quiet, inlined!(|node| self.step_men_and_kings(node.crowned(self.turn))));
        batch.extract(self.cpu, man_takes_one, inlined!(|node| self.jump_once(node.crowned(self.turn))));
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
    fn step_men_and_kings(&mut self, node: Node) {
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

    /// The batch for the children of `parent`, whose crowning must be applied. A full batch is flushed first.
    #[inline(always)]
    fn batch_after(&mut self, parent: Node) -> &mut Batch {
        let with_kings = parent.enemy & parent.kings != 0;
        let batch = &mut self.ply[usize::from(with_kings)];
        if batch.is_full() {
            self.leaves += flush(self.cpu, batch, with_kings, self.turn.opponent(), self.variant, self.deeper);
        }
        batch
    }
}
