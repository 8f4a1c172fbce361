//! A deep body's activations in 128-bit vectors (SSE2, NEON or WebAssembly SIMD), which need no CPU detection. Most
//! first-layer activations are zero, so the product with the second layer skips them.

use std::array::from_fn;

use bytemuck::{cast, cast_ref};
use wide::{i16x8, i32x4, i32x8};

use super::layers::{HEADS, INPUT_SHIFT, SUM_SHIFT, SecondSums, SecondWeights};
use super::{ONE, SECOND_WIDTH};
use crate::network::{BLOCK, Block};

/// The second layer's weights, as `[pair of first-layer units][second-layer unit][unit in the pair]`.
pub(super) type Pairs = [[[i16; 2]; SECOND_WIDTH]; BLOCK / 2];

pub(super) fn pairs(weight: impl Fn(usize, usize) -> i16) -> Pairs {
    from_fn(|pair| from_fn(|to| from_fn(|unit| weight(2 * pair + unit, to))))
}

/// Squared clipped `ReLU`.
#[inline(always)]
fn activate<const N: usize>(mut sums: [i16x8; N]) -> [i16x8; N] {
    for sums in &mut sums {
        let clipped = sums.max(i16x8::splat(0)).min(i16x8::splat(ONE));
        *sums = clipped * clipped;
    }
    sums
}

#[inline(always)]
pub(super) fn dot(activations: &[i16x8], weights: &[i16]) -> i32 {
    let mut totals = i32x4::splat(0);
    for (activations, &weights) in activations.iter().zip(weights.as_chunks::<8>().0) {
        totals += activations.dot(weights.into());
    }
    totals.reduce_add()
}

#[inline(always)]
pub(super) fn dot_with_heads(activations: &[i16x8], [a, b, c]: &[Block; HEADS]) -> [i32; HEADS] {
    [dot(activations, &a.0), dot(activations, &b.0), dot(activations, &c.0)]
}

#[inline(always)]
pub(super) fn activate_first(sums: &Block) -> [i16x8; BLOCK / 8] {
    activate(cast(*sums))
}

#[inline(always)]
pub(super) fn propagate_first_layer(
    sums: &Block,
    weights: &[Block; HEADS],
    second_weights: &SecondWeights,
    second: &mut SecondSums,
) -> [i32; HEADS] {
    let mut activations = activate_first(sums);
    let totals = dot_with_heads(&activations, weights);
    for activations in &mut activations {
        *activations = (*activations + i16x8::splat(1 << (INPUT_SHIFT - 1))) >> INPUT_SHIFT;
    }
    let (pairs, mut active) = (cast_ref::<_, [i32; BLOCK / 2]>(&activations), 0);
    for (place, &quad) in cast_ref::<_, [i32x4; BLOCK / 8]>(&activations).iter().enumerate() {
        active |= u64::from((-quad).to_bitmask()) << (4 * place);
    }
    let mut sums: [i32x4; SECOND_WIDTH / 4] = cast(*second);
    while active != 0 {
        let pair = active.trailing_zeros() as usize;
        let (inputs, row): (i16x8, [i16x8; SECOND_WIDTH / 4]) =
            (cast(i32x4::splat(pairs[pair])), cast(second_weights.by_pairs[pair]));
        for lane in 0..SECOND_WIDTH / 4 {
            sums[lane] += inputs.dot(row[lane]);
        }
        active &= active - 1;
    }
    *second = cast(sums);
    totals
}

#[inline(always)]
pub(super) fn activate_second(sums: SecondSums) -> [i16x8; SECOND_WIDTH / 8] {
    let mut narrow = [i16x8::splat(0); SECOND_WIDTH / 8];
    for (narrow, sums) in narrow.iter_mut().zip(cast::<_, [i32x8; SECOND_WIDTH / 8]>(sums)) {
        *narrow = i16x8::from_i32x8_saturate(sums >> SUM_SHIFT);
    }
    activate(narrow)
}
