//! A flat body's forward pass in 128-bit vectors (SSE2, NEON or WebAssembly SIMD), which need no CPU detection.

use bytemuck::{cast_mut, cast_ref};
use wide::{i16x8, i32x4};

use super::accumulators::Update;
use super::{BlockWeights, INPUT_SCALE};
use crate::network::inputs::slot_in_perspective;
use crate::network::{BLOCK, Block};

/// The number of registers that half a block fills. That half stays in them from its update to the output layer.
const REGISTERS: usize = BLOCK / 16;
type Halves = [[i16x8; REGISTERS]; 2];

#[inline(always)]
pub(super) fn propagate(blocks: &[BlockWeights], sums: &mut [[Block; 2]], update: Update) -> i32 {
    let (zero, one) = (i16x8::splat(0), i16x8::splat(INPUT_SCALE as i16));
    let mut totals = i32x4::splat(0);
    for (block, (block_weights, output_weights)) in blocks.iter().zip(update.output_weights).enumerate() {
        for perspective in 0..2 {
            let weights: &Halves = cast_ref(&output_weights[perspective ^ update.turn]);
            for half in 0..2 {
                let mut sum = cast_ref::<_, Halves>(&sums[update.from + block][perspective])[half];
                for change in update.changes {
                    let added: &Halves = cast_ref(&block_weights.inputs[slot_in_perspective(change[0], perspective)]);
                    let removed: &Halves = cast_ref(&block_weights.inputs[slot_in_perspective(change[1], perspective)]);
                    for lane in 0..REGISTERS {
                        sum[lane] += added[half][lane] - removed[half][lane];
                    }
                }
                cast_mut::<_, Halves>(&mut sums[update.to + block][perspective])[half] = sum;
                for lane in 0..REGISTERS {
                    let active = sum[lane].max(zero).min(one);
                    totals += (active * weights[half][lane]).dot(active);
                }
            }
        }
    }
    totals.to_array().iter().fold(0, |total, &part| total.wrapping_add(part))
}
