//! One thread's accumulators, updated lazily. An accumulator is computed only when its position is evaluated, from the
//! difference between that position's bitboards and an earlier one's. Nodes that are never evaluated cost nothing.

use std::hint::select_unpredictable;

use damier_board::{Position, Side};
use damier_system::cpu::Cpu;

use super::{BlockWeights, portable};
use crate::network::Block;
use crate::network::inputs::LAYER_STACKS;

/// The number of accumulators for each layer stack, used as a ring. A longer line overwrites the oldest. That is safe,
/// since each accumulator records its position: a later update from it only has more changes.
const RING_SIZE: usize = 16;

/// The slot of a feature to add and the slot of one to remove, from White's perspective. If there is only one of the
/// two, the other is a padding slot, whose row is zero.
pub(super) type Change = [u8; 2];

/// One incremental update of an accumulator, and the output weights to apply to the result.
#[derive(Clone, Copy)]
pub(super) struct Update<'a> {
    /// The index of the earlier position's first block of sums. `to` is the same for the new position.
    pub from: usize,
    pub to: usize,
    pub changes: &'a [Change],
    /// The output bucket's weights, for each block of units.
    pub output_weights: &'a [[Block; 2]],
    /// The perspective of the side to move: 0 for White, 1 for Black.
    pub turn: usize,
}

/// The index of the accumulator from which a node's own is updated: that of its nearest evaluated ancestor. The search
/// passes it from parent to child.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor(u8);

impl Anchor {
    pub const NONE: Self = Self(u8::MAX);
}

#[derive(Debug)]
pub(in crate::network) struct Accumulators {
    /// The sums, as `[accumulator][block of units][White's perspective, Black's]`. Each layer stack has [`RING_SIZE`]
    /// accumulators in a row.
    sums: Vec<[Block; 2]>,
    /// The position that each accumulator stands for.
    pieces: Box<[Pieces; 256]>,
    /// The accumulator that each layer stack wrote last. An update starts from it if the anchor belongs to another
    /// stack.
    latest: [u8; LAYER_STACKS],
    /// A scratch buffer for the changes of one update.
    changes: [Change; 64],
}

impl Accumulators {
    pub fn new(stacks: &[Vec<BlockWeights>]) -> Self {
        let rings = stacks.iter().flat_map(|blocks| std::iter::repeat_n(blocks, RING_SIZE));
        Self {
            sums: rings.flatten().map(|block_weights| [block_weights.bias; 2]).collect(),
            pieces: Box::new([Pieces::default(); 256]),
            latest: std::array::from_fn(|stack| (stack * RING_SIZE) as u8),
            changes: [Change::default(); 64],
        }
    }

    /// Updates an accumulator to this position and points `anchor` at it. Returns the dot product of its activations
    /// with `output_weights`.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "`cpu` is used only on x86-64"))]
    pub fn propagate(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        anchor: &mut Anchor,
        (stack, blocks): (usize, &[BlockWeights]),
        output_weights: &[[Block; 2]],
    ) -> i32 {
        let parent = usize::from(anchor.0);
        let from = usize::from(select_unpredictable(parent / RING_SIZE == stack, anchor.0, self.latest[stack]));
        let to = stack * RING_SIZE + (parent + 1) % RING_SIZE;
        (anchor.0, self.latest[stack]) = (to as u8, to as u8);
        let now = Pieces::of(position);
        let changes = now.changes_since(self.pieces[from], &mut self.changes);
        self.pieces[to] = now;
        let (block_count, turn) = (blocks.len(), position.turn() as usize);
        let update = Update { from: from * block_count, to: to * block_count, changes, output_weights, turn };
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = cpu.avx2() {
            return super::avx2::propagate(avx2, blocks, &mut self.sums, update);
        }
        portable::propagate(blocks, &mut self.sums, update)
    }
}

/// A position's pieces, as bitboards. On an occupied square, `2 * black + odd` is the piece's kind in slot order.
#[derive(Clone, Copy, Debug, Default)]
struct Pieces {
    occupied: u64,
    black: u64,
    /// White's kings and Black's men, which are the odd-numbered kinds in slot order.
    odd: u64,
}

impl Pieces {
    /// The slot, from White's perspective, of the piece on the lowest bit of `squares`. It is a padding slot if
    /// `squares` is empty.
    #[inline(always)]
    fn first_slot(self, squares: u64) -> u8 {
        let index = (squares | 1 << 63).trailing_zeros();
        (128 * (self.black >> index & 1) + 64 * (self.odd >> index & 1)) as u8 + index as u8
    }

    #[inline(always)]
    fn of(position: &Position) -> Self {
        let black = position.pieces(Side::Black).bits();
        Self { occupied: position.occupied().bits(), black, odd: position.kings().bits() ^ black }
    }

    #[inline(always)]
    fn changes_since(self, last: Self, changes: &mut [Change; 64]) -> &[Change] {
        let differing = (self.occupied ^ last.occupied) | (self.black ^ last.black) | (self.odd ^ last.odd);
        let (mut added, mut removed) = (differing & self.occupied, differing & last.occupied);
        let mut count = 0;
        loop {
            changes[count % 64] = [self.first_slot(added), last.first_slot(removed)];
            added &= added.wrapping_sub(1);
            removed &= removed.wrapping_sub(1);
            count += 1;
            if added | removed == 0 {
                return &changes[..count];
            }
        }
    }
}
