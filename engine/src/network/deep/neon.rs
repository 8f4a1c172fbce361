//! The step from the first layer to the second, with NEON's dot product of bytes.

use std::arch::aarch64::{int8x16_t, int32x4_t};
use std::arch::asm;
use std::array::from_fn;

use bytemuck::{cast, cast_ref};
use damier_system::cpu::DotProduct;

use super::layers::{HEADS, INPUT_SHIFT, SecondSums, SecondWeights};
use super::{SECOND_WIDTH, portable};
use crate::network::{BLOCK, Block};

/// The second layer's weights, as `[group of four first-layer units][second-layer unit][unit in the group]`.
pub(super) type Quads = [[[i8; 4]; SECOND_WIDTH]; BLOCK / 4];

pub(super) fn quads(weight: impl Fn(usize, usize) -> i16) -> Quads {
    from_fn(|quad| from_fn(|to| from_fn(|unit| weight(4 * quad + unit, to) as i8)))
}

#[inline(always)]
#[expect(unsafe_code, reason = "the compiler does not emit `sdot` by itself")]
pub(super) fn propagate_first_layer(
    _: DotProduct,
    sums: &Block,
    weights: &[Block; HEADS],
    second_weights: &SecondWeights,
    second: &mut SecondSums,
) -> [i32; HEADS] {
    let activations = portable::activate_first(sums);
    let totals = portable::dot_with_heads(&activations, weights);
    let mut bytes = [0; BLOCK];
    for (byte, &activation) in bytes.iter_mut().zip(cast_ref::<_, [i16; BLOCK]>(&activations)) {
        *byte = (activation.wrapping_add(1 << (INPUT_SHIFT - 1)) >> INPUT_SHIFT) as i8;
    }
    let mut sums: [int32x4_t; SECOND_WIDTH / 4] = cast(*second);
    for (inputs, &rows) in
        cast::<_, [int8x16_t; BLOCK / 16]>(bytes).into_iter().zip(second_weights.by_quads.as_chunks::<4>().0)
    {
        let rows: [[int8x16_t; SECOND_WIDTH / 4]; 4] = cast(rows);
        for (lane, sums) in sums.iter_mut().enumerate() {
            // SAFETY: the `DotProduct` argument proves the feature.
            *sums =
                unsafe { add_products(*sums, inputs, [rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]]) };
        }
    }
    *second = cast(sums);
    totals
}

/// Adds to four sums the products of 16 inputs with their weights.
#[inline]
#[target_feature(enable = "dotprod")]
#[expect(unsafe_code, reason = "stable Rust has no intrinsic for `sdot`")]
fn add_products(mut sums: int32x4_t, inputs: int8x16_t, weights: [int8x16_t; 4]) -> int32x4_t {
    // SAFETY: these instructions touch only their operands.
    unsafe {
        asm!(
            "sdot {sums:v}.4s, {0:v}.16b, {inputs:v}.4b[0]",
            "sdot {sums:v}.4s, {1:v}.16b, {inputs:v}.4b[1]",
            "sdot {sums:v}.4s, {2:v}.16b, {inputs:v}.4b[2]",
            "sdot {sums:v}.4s, {3:v}.16b, {inputs:v}.4b[3]",
            in(vreg) weights[0],
            in(vreg) weights[1],
            in(vreg) weights[2],
            in(vreg) weights[3],
            sums = inout(vreg) sums,
            inputs = in(vreg) inputs,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}
