//! A flat body's arithmetic in the 128-bit vectors that every machine of a target has: SSE2, NEON or WebAssembly's.

use bytemuck::{cast_mut, cast_ref};
use wide::{i16x8, i32x4};

use super::accumulators::Step;
use super::{INPUT_SCALE, Slice};
use crate::network::inputs::slot_in_view;
use crate::network::{BLOCK, Block};

/// Half a block stays in registers from its update to its output.
const REGISTERS: usize = BLOCK / 16;
type Halves = [[i16x8; REGISTERS]; 2];

#[inline(always)]
pub(super) fn propagate(slices: &[Slice], sums: &mut [[Block; 2]], step: Step) -> i32 {
    let (zero, one) = (i16x8::splat(0), i16x8::splat(INPUT_SCALE as i16));
    let mut totals = i32x4::splat(0);
    for (block, (slice, outputs)) in slices.iter().zip(step.outputs).enumerate() {
        for view in 0..2 {
            let weights: &Halves = cast_ref(&outputs[view ^ step.turn]);
            for half in 0..2 {
                let mut sum = cast_ref::<_, Halves>(&sums[step.from + block][view])[half];
                for change in step.changes {
                    let added: &Halves = cast_ref(&slice.inputs[slot_in_view(change[0], view)]);
                    let removed: &Halves = cast_ref(&slice.inputs[slot_in_view(change[1], view)]);
                    for lane in 0..REGISTERS {
                        sum[lane] += added[half][lane] - removed[half][lane];
                    }
                }
                cast_mut::<_, Halves>(&mut sums[step.to + block][view])[half] = sum;
                for lane in 0..REGISTERS {
                    let active = sum[lane].max(zero).min(one);
                    totals += (active * weights[half][lane]).dot(active);
                }
            }
        }
    }
    totals.to_array().iter().fold(0, |total, &part| total.wrapping_add(part))
}
