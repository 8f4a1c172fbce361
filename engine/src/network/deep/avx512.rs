//! The step from the first layer to the second, in AVX-512 with VNNI. It reads the weights that AVX2 does.

use std::arch::x86_64::{
    __m256i, __m512i, _mm256_add_epi32, _mm512_add_epi32, _mm512_dpbusd_epi32, _mm512_dpwssd_epi32, _mm512_max_epi16,
    _mm512_min_epi16, _mm512_mulhrs_epi16, _mm512_mullo_epi16, _mm512_packus_epi16, _mm512_permutexvar_epi64,
    _mm512_set1_epi16, _mm512_set1_epi32, _mm512_setzero_si512,
};

use bytemuck::{cast, cast_ref};
use damier_system::cpu::Avx512;

use super::ONE;
use super::avx2::horizontal_sums;
use super::layers::{HEADS, INPUT_SHIFT, SecondSums, SecondWeights};
use crate::network::{BLOCK, Block};

/// Puts the bytes of a 512-bit `packus` in the order of two 256-bit ones.
const AS_IN_AVX2: [i64; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
/// The products are summed in this many chains, since each addition waits four cycles for the one before.
const CHAINS: usize = 4;

#[inline(always)]
#[expect(unsafe_code, reason = "the compiler does not emit `dpbusd` by itself: see the evaluation bench")]
pub(super) fn propagate_first_layer(
    cpu: Avx512,
    sums: &Block,
    weights: &[Block; HEADS],
    second_weights: &SecondWeights,
    second: &mut SecondSums,
) -> [i32; HEADS] {
    let (sums, weights): ([__m512i; 4], &[[__m512i; 4]; HEADS]) = (cast(*sums), cast_ref(weights));
    // SAFETY: these intrinsics touch no memory and need only the features that the `Avx512` argument proves.
    unsafe {
        let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ONE));
        let (mut totals, mut inputs, mut bytes) = ([zero; HEADS], [zero; 4], [zero; 2]);
        for lane in 0..4 {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(sums[lane], zero), one);
            let square = _mm512_mullo_epi16(clipped, clipped);
            for head in 0..HEADS {
                totals[head] = _mm512_dpwssd_epi32(totals[head], square, weights[head][lane]);
            }
            inputs[lane] = _mm512_mulhrs_epi16(square, _mm512_set1_epi16(1 << (15 - INPUT_SHIFT)));
        }
        for lane in 0..2 {
            let packed = _mm512_packus_epi16(inputs[2 * lane], inputs[2 * lane + 1]);
            bytes[lane] = _mm512_permutexvar_epi64(cast(AS_IN_AVX2), packed);
        }
        // `black_box` forces the bytes into memory, from where a broadcast costs only a load.
        let quads: &[i32; BLOCK / 4] = cast_ref(std::hint::black_box(&bytes));
        let mut chains = [[zero; 2]; CHAINS];
        for (quads, rows) in quads.as_chunks::<CHAINS>().0.iter().zip(second_weights.by_quads.as_chunks::<CHAINS>().0) {
            for chain in 0..CHAINS {
                let (quad, row): (_, [__m512i; 2]) = (_mm512_set1_epi32(quads[chain]), cast(rows[chain]));
                for lane in 0..2 {
                    chains[chain][lane] = _mm512_dpbusd_epi32(chains[chain][lane], quad, row[lane]);
                }
            }
        }
        let mut sums: [__m512i; 2] = cast(*second);
        for chain in chains {
            sums = [_mm512_add_epi32(sums[0], chain[0]), _mm512_add_epi32(sums[1], chain[1])];
        }
        *second = cast(sums);
        let mut folded = [cast([0; 8]); HEADS];
        for (folded, [low, high]) in folded.iter_mut().zip(cast::<_, [[__m256i; 2]; HEADS]>(totals)) {
            *folded = _mm256_add_epi32(low, high);
        }
        horizontal_sums(cpu.into(), folded)
    }
}
