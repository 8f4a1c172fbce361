//! One thread's accumulators.

use std::sync::Arc;

use damier_board::{Position, Side};
use damier_system::cpu::Cpu;

use super::{Block, INPUT_SCALE, LOGIT_SCALE, Network, SCORE_PER_LOGIT, Slice, inputs, portable};
use crate::Score;

/// For each view, the slot of a row to add and the slot of a row to take away. A ghost's row of zeros stands in for a
/// missing one.
pub(super) type Change = [[u8; 2]; 2];

/// The way from the last position to this one's output.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub changes: &'a [Change],
    pub output: usize,
    /// The view of the side to move.
    pub turn: usize,
}

/// Evaluates each position by its difference from the last one, so nodes that are never evaluated cost nothing and
/// there is no stack to keep.
#[derive(Debug)]
pub struct Evaluator {
    network: Arc<Network>,
    /// One for each stage.
    accumulators: Vec<Accumulator>,
    /// Room for the changes of one evaluation.
    changes: [Change; 64],
}

/// Aligned so that it shares no cache line with another thread's.
#[derive(Debug)]
#[repr(align(64))]
struct Accumulator {
    /// For each block of units, White's view and Black's.
    sums: Vec<[Block; 2]>,
    /// The position that the sums stand for.
    last: Pieces,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pieces {
    occupied: u64,
    black: u64,
    kings: u64,
}

impl Pieces {
    /// The slot, in White's view, of the piece on the first of `squares`; a ghost's if there is none.
    #[inline(always)]
    fn first_slot(self, squares: u64) -> u8 {
        let index = (squares | 1 << 63).trailing_zeros();
        inputs::slot(inputs::kind(self.black >> index & 1 == 1, self.kings >> index & 1 == 1), index)
    }

    /// Becomes the pieces of `position`, and lists what that changes.
    #[inline(always)]
    fn move_to<'a>(&mut self, position: &Position, changes: &'a mut [Change; 64]) -> &'a [Change] {
        let now = Self {
            occupied: position.occupied().bits(),
            black: position.pieces(Side::Black).bits(),
            kings: position.kings().bits(),
        };
        let last = std::mem::replace(self, now);
        let differing = (now.occupied ^ last.occupied) | (now.black ^ last.black) | (now.kings ^ last.kings);
        let (mut added, mut removed) = (differing & now.occupied, differing & last.occupied);
        let mut count = 0;
        while added | removed != 0 {
            let change = [now.first_slot(added), last.first_slot(removed)];
            changes[count % 64] = [change, [inputs::opposite_slot(change[0]), inputs::opposite_slot(change[1])]];
            added &= added.wrapping_sub(1);
            removed &= removed.wrapping_sub(1);
            count += 1;
        }
        &changes[..count]
    }
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        let of_empty_board = |slices: &Vec<Slice>| Accumulator {
            sums: slices.iter().map(|slice| [slice.bias; 2]).collect(),
            last: Pieces::default(),
        };
        let accumulators = network.stages.iter().map(of_empty_board).collect();
        Self { network, accumulators, changes: [Change::default(); 64] }
    }

    /// The score for the side to move. It means little while that side has a capture to make.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        let (own, enemy, kings) = (position.own(), position.enemy(), position.kings());
        let output = inputs::output(own, enemy, kings);
        let stage = inputs::stage(output, self.network.weights.staged);
        let accumulator = &mut self.accumulators[stage];
        let changes = accumulator.last.move_to(position, &mut self.changes);
        let step = Step { changes, output, turn: position.turn() as usize };
        let hidden = propagate(cpu, &self.network.stages[stage], &mut accumulator.sums, step);
        let ([bias, per_man, per_king], [_, men, kings]) =
            (self.network.direct[output], inputs::direct(own, enemy, kings));
        let logit = i64::from(hidden / INPUT_SCALE) + bias + per_man * i64::from(men) + per_king * i64::from(kings);
        let limit = i64::from(Score::MAX_EVALUATION.hundredths());
        Score::new((logit * i64::from(SCORE_PER_LOGIT) / i64::from(LOGIT_SCALE)).clamp(-limit, limit) as i32)
    }
}

/// Brings the accumulators up to date, and returns their weighted activations.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "there is only the portable level"))]
fn propagate<C: Cpu>(cpu: C, slices: &[Slice], sums: &mut [[Block; 2]], step: Step) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = cpu.avx2() {
        return super::avx2::propagate(avx2, slices, sums, step);
    }
    portable::propagate(slices, sums, step)
}
