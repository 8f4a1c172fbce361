//! A flat body's arithmetic in AVX2: a block stays in eight registers from its update to its output.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_mullo_epi16, _mm256_set1_epi16, _mm256_setzero_si256, _mm256_sub_epi16,
};

use bytemuck::{cast, cast_ref};
use damier_system::cpu::Avx2;

use super::accumulators::Step;
use super::{INPUT_SCALE, Slice};
use crate::network::inputs::slot_in_view;
use crate::network::{BLOCK, Block};

const REGISTERS: usize = BLOCK / 16;
type Lanes = [__m256i; REGISTERS];

#[inline(always)]
#[expect(unsafe_code, reason = "the compiler keeps the sums in memory: see the evaluation bench")]
pub(super) fn propagate(_: Avx2, slices: &[Slice], sums: &mut [[Block; 2]], step: Step) -> i32 {
    // SAFETY: these intrinsics touch no memory and need only AVX2, which the `Avx2` argument proves.
    let totals: [i32; 8] = unsafe {
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(INPUT_SCALE as i16));
        let mut totals = zero;
        for (block, (slice, outputs)) in slices.iter().zip(step.outputs).enumerate() {
            for view in 0..2 {
                let mut sum: Lanes = cast(sums[step.from + block][view]);
                for change in step.changes {
                    let added: &Lanes = cast_ref(&slice.inputs[slot_in_view(change[0], view)]);
                    let removed: &Lanes = cast_ref(&slice.inputs[slot_in_view(change[1], view)]);
                    for lane in 0..REGISTERS {
                        sum[lane] = _mm256_sub_epi16(_mm256_add_epi16(sum[lane], added[lane]), removed[lane]);
                    }
                }
                sums[step.to + block][view] = cast(sum);
                let weights: &Lanes = cast_ref(&outputs[view ^ step.turn]);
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
