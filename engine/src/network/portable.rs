//! The network's arithmetic in the 128-bit vectors that every machine of a target has: SSE2, NEON or WebAssembly's.

use bytemuck::{cast_mut, cast_ref};
use wide::{i16x8, i32x4};

use super::evaluator::Step;
use super::{BLOCK, Block, INPUT_SCALE, Slice};

/// Half a block stays in registers from its update to its output.
const REGISTERS: usize = BLOCK / 16;
type Halves = [[i16x8; REGISTERS]; 2];

#[inline(always)]
pub(super) fn propagate(slices: &[Slice], sums: &mut [[Block; 2]], step: Step) -> i32 {
    let (zero, one) = (i16x8::splat(0), i16x8::splat(INPUT_SCALE as i16));
    let mut totals = i32x4::splat(0);
    for (slice, sums) in slices.iter().zip(sums) {
        for (view, stored) in sums.iter_mut().enumerate() {
            let weights: &Halves = cast_ref(&slice.outputs[step.output][view ^ step.turn]);
            for (half, stored) in cast_mut::<_, Halves>(stored).iter_mut().enumerate() {
                let mut sum = *stored;
                for change in step.changes {
                    let added: &Halves = cast_ref(&slice.inputs[usize::from(change[view][0])]);
                    let removed: &Halves = cast_ref(&slice.inputs[usize::from(change[view][1])]);
                    for lane in 0..REGISTERS {
                        sum[lane] += added[half][lane] - removed[half][lane];
                    }
                }
                *stored = sum;
                for lane in 0..REGISTERS {
                    let active = sum[lane].max(zero).min(one);
                    totals += (active * weights[half][lane]).dot(active);
                }
            }
        }
    }
    totals.to_array().iter().fold(0, |total, &part| total.wrapping_add(part))
}
