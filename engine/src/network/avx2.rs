//! The network's arithmetic in AVX2: a block stays in eight registers from its update to its output.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_mullo_epi16, _mm256_set1_epi16, _mm256_setzero_si256, _mm256_sub_epi16,
};

use bytemuck::{cast, cast_mut, cast_ref};
use damier_system::cpu::Avx2;

use super::evaluator::Change;
use super::inputs::FEATURE_SLOTS;
use super::{BLOCK, Block, INPUT_SCALE};

const REGISTERS: usize = BLOCK / 16;
type Lanes = [__m256i; REGISTERS];

#[inline(always)]
#[expect(
    unsafe_code,
    reason = "the compiler finds neither the registers nor the multiply-add: see the evaluation bench"
)]
pub(super) fn propagate(
    _: Avx2,
    sum: &mut Block,
    rows: &[Block; FEATURE_SLOTS],
    changes: &[Change],
    weights: &Block,
) -> i32 {
    let (stored, weights): (&mut Lanes, &Lanes) = (cast_mut(sum), cast_ref(weights));
    let mut sums = *stored;
    // SAFETY: these intrinsics touch no memory and need only AVX2, which the `Avx2` argument proves.
    let totals: [i32; 8] = unsafe {
        for &[added, removed] in changes {
            let added: &Lanes = cast_ref(&rows[usize::from(added)]);
            let removed: &Lanes = cast_ref(&rows[usize::from(removed)]);
            for lane in 0..REGISTERS {
                sums[lane] = _mm256_sub_epi16(_mm256_add_epi16(sums[lane], added[lane]), removed[lane]);
            }
        }
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(INPUT_SCALE as i16));
        let mut totals = zero;
        for lane in 0..REGISTERS {
            stored[lane] = sums[lane];
            let active = _mm256_min_epi16(_mm256_max_epi16(sums[lane], zero), one);
            totals = _mm256_add_epi32(totals, _mm256_madd_epi16(_mm256_mullo_epi16(active, weights[lane]), active));
        }
        cast(totals)
    };
    totals.iter().fold(0, |total, &part| total.wrapping_add(part))
}
