//! A deep body's activations in the 128-bit vectors that every machine of a target has. Most of the first layer's units
//! are inactive, and are skipped.

use std::array::from_fn;

use bytemuck::{cast, cast_ref};
use wide::{i16x8, i32x4, i32x8};

use super::layers::{INPUT_SHIFT, Links, SUM_SHIFT, SecondSums};
use super::{ONE, SECOND};
use crate::network::{BLOCK, Block};

/// For each two units of the first layer, and in them for each unit of the second, the two weights.
pub(super) type Pairs = [[[i16; 2]; SECOND]; BLOCK / 2];

pub(super) fn pairs(weight: impl Fn(usize, usize) -> i16) -> Pairs {
    from_fn(|pair| from_fn(|to| from_fn(|unit| weight(2 * pair + unit, to))))
}

/// Replaces the sums by their clipped squares, and weighs those.
#[inline(always)]
fn activate(sums: &mut [i16x8], weights: &[i16]) -> i32 {
    let mut totals = i32x4::splat(0);
    for (sums, &weights) in sums.iter_mut().zip(weights.as_chunks::<8>().0) {
        let clipped = sums.max(i16x8::splat(0)).min(i16x8::splat(ONE));
        *sums = clipped * clipped;
        totals += sums.dot(weights.into());
    }
    totals.reduce_add()
}

#[inline(always)]
pub(super) fn activate_first(sums: &Block, weights: &[i16; BLOCK], links: &Links, second: &mut SecondSums) -> i32 {
    let mut activations: [i16x8; BLOCK / 8] = cast(*sums);
    let total = activate(&mut activations, weights);
    for activations in &mut activations {
        *activations = (*activations + i16x8::splat(1 << (INPUT_SHIFT - 1))) >> INPUT_SHIFT;
    }
    let (pairs, mut active) = (cast_ref::<_, [i32; BLOCK / 2]>(&activations), 0);
    for (place, &four) in cast_ref::<_, [i32x4; BLOCK / 8]>(&activations).iter().enumerate() {
        active |= u64::from((-four).to_bitmask()) << (4 * place);
    }
    let mut sums: [i32x4; SECOND / 4] = cast(*second);
    while active != 0 {
        let pair = active.trailing_zeros() as usize;
        let (inputs, row): (i16x8, [i16x8; SECOND / 4]) = (cast(i32x4::splat(pairs[pair])), cast(links.by_pairs[pair]));
        for lane in 0..SECOND / 4 {
            sums[lane] += inputs.dot(row[lane]);
        }
        active &= active - 1;
    }
    *second = cast(sums);
    total
}

#[inline(always)]
pub(super) fn activate_second(sums: SecondSums, weights: &[i16; SECOND]) -> i32 {
    let mut narrow = [i16x8::splat(0); SECOND / 8];
    for (narrow, sums) in narrow.iter_mut().zip(cast::<_, [i32x8; SECOND / 8]>(sums)) {
        *narrow = i16x8::from_i32x8_saturate(sums >> SUM_SHIFT);
    }
    activate(&mut narrow, weights)
}
