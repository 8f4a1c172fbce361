//! A flat body's forward pass in AVX2. A block of sums stays in eight registers from its update to the output layer.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_mullo_epi16, _mm256_set1_epi16, _mm256_setzero_si256, _mm256_sub_epi16,
};

use bytemuck::{cast, cast_ref};
use damier_system::cpu::Avx2;

use super::accumulators::Update;
use super::{BlockWeights, INPUT_SCALE};
use crate::network::inputs::slot_in_perspective;
use crate::network::{BLOCK, Block};

const REGISTERS: usize = BLOCK / 16;
type Lanes = [__m256i; REGISTERS];

#[inline(always)]
#[expect(unsafe_code, reason = "without intrinsics the compiler spills the sums to memory: see the evaluation bench")]
pub(super) fn propagate(_: Avx2, blocks: &[BlockWeights], sums: &mut [[Block; 2]], update: Update) -> i32 {
    // SAFETY: these intrinsics touch no memory and need only AVX2, which the `Avx2` argument proves.
    let totals: [i32; 8] = unsafe {
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(INPUT_SCALE as i16));
        let mut totals = zero;
        for (block, (block_weights, output_weights)) in blocks.iter().zip(update.output_weights).enumerate() {
            for perspective in 0..2 {
                let mut sum: Lanes = cast(sums[update.from + block][perspective]);
                for change in update.changes {
                    let added: &Lanes = cast_ref(&block_weights.inputs[slot_in_perspective(change[0], perspective)]);
                    let removed: &Lanes = cast_ref(&block_weights.inputs[slot_in_perspective(change[1], perspective)]);
                    for lane in 0..REGISTERS {
                        sum[lane] = _mm256_sub_epi16(_mm256_add_epi16(sum[lane], added[lane]), removed[lane]);
                    }
                }
                sums[update.to + block][perspective] = cast(sum);
                let weights: &Lanes = cast_ref(&output_weights[perspective ^ update.turn]);
                for lane in 0..REGISTERS {
                    let active = _mm256_min_epi16(_mm256_max_epi16(sum[lane], zero), one);
                    let weighted = _mm256_mullo_epi16(active, weights[lane]);
                    totals = _mm256_add_epi32(totals, _mm256_madd_epi16(weighted, active));
                }
            }
        }
        cast(totals)
    };
    totals.iter().fold(0, |total, &part| total.wrapping_add(part))
}
