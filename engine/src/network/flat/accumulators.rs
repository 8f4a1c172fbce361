//! One thread's accumulators. Each position is reached by its difference from an earlier one, so nodes that are never
//! evaluated cost nothing.

use std::hint::select_unpredictable;

use damier_board::{Position, Side};
use damier_system::cpu::Cpu;

use super::{Slice, portable};
use crate::network::Block;
use crate::network::inputs::STAGES;

/// The accumulators of one stage. A longer line uses the first ones again, which only makes its differences larger.
const LEVELS: usize = 16;

/// In White's view, the slot of a row to add and the slot of a row to take away. A ghost's row of zeros stands in for
/// a missing one.
pub(super) type Change = [u8; 2];

/// The way from an earlier position to this one's output.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    /// Where the earlier position's sums begin, and where this one's go.
    pub from: usize,
    pub to: usize,
    pub changes: &'a [Change],
    /// For each block of units.
    pub outputs: &'a [[Block; 2]],
    /// The view of the side to move.
    pub turn: usize,
}

/// Names the accumulator of the last position evaluated on the way to a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor(u8);

impl Anchor {
    pub const NONE: Self = Self(u8::MAX);
}

#[derive(Debug)]
pub(in crate::network) struct Accumulators {
    /// For each stage and level, and in it for each block of units, White's view and Black's.
    sums: Vec<[Block; 2]>,
    /// The position that each accumulator stands for.
    pieces: Box<[Pieces; 256]>,
    /// Each stage's last accumulator, for a position whose anchor is in another stage.
    latest: [u8; STAGES],
    /// Room for the changes of one evaluation.
    changes: [Change; 64],
}

impl Accumulators {
    pub fn new(stages: &[Vec<Slice>]) -> Self {
        let levels = stages.iter().flat_map(|slices| std::iter::repeat_n(slices, LEVELS));
        Self {
            sums: levels.flatten().map(|slice| [slice.bias; 2]).collect(),
            pieces: Box::new([Pieces::default(); 256]),
            latest: std::array::from_fn(|stage| (stage * LEVELS) as u8),
            changes: [Change::default(); 64],
        }
    }

    /// The position's activations in its stage, weighted by `outputs`. It becomes the anchor.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "there is only the portable level"))]
    pub fn propagate(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        anchor: &mut Anchor,
        (stage, slices): (usize, &[Slice]),
        outputs: &[[Block; 2]],
    ) -> i32 {
        let above = usize::from(anchor.0);
        let from = usize::from(select_unpredictable(above / LEVELS == stage, anchor.0, self.latest[stage]));
        let to = stage * LEVELS + (above + 1) % LEVELS;
        (anchor.0, self.latest[stage]) = (to as u8, to as u8);
        let now = Pieces::of(position);
        let changes = now.changes_since(self.pieces[from], &mut self.changes);
        self.pieces[to] = now;
        let (blocks, turn) = (slices.len(), position.turn() as usize);
        let step = Step { from: from * blocks, to: to * blocks, changes, outputs, turn };
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = cpu.avx2() {
            return super::avx2::propagate(avx2, slices, &mut self.sums, step);
        }
        portable::propagate(slices, &mut self.sums, step)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Pieces {
    occupied: u64,
    black: u64,
    /// White's kings and Black's men.
    odd: u64,
}

impl Pieces {
    /// The slot, in White's view, of the piece on the first of `squares`; a ghost's if there is none.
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
