//! The step from the first layer to the second, in AVX2. A dense product of bytes is faster here than finding the
//! nonzero activations.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_hadd_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_max_epi16, _mm256_min_epi16, _mm256_mulhrs_epi16, _mm256_mullo_epi16, _mm256_packus_epi16,
    _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
};
use std::array::from_fn;

use bytemuck::{cast, cast_ref};
use damier_system::cpu::Avx2;
use wide::i32x4;

use super::layers::{HEADS, INPUT_SHIFT, SecondSums, SecondWeights};
use super::{ONE, SECOND_WIDTH};
use crate::network::{BLOCK, Block};

/// The second layer's weights, as `[group of four first-layer units][second-layer unit][unit in the group]`.
pub(super) type Quads = [[[i8; 4]; SECOND_WIDTH]; BLOCK / 4];

pub(super) fn quads(weight: impl Fn(usize, usize) -> i16) -> Quads {
    // `packus` swaps the two middle quarters of its result, so the weights are permuted to match.
    let packed = |place: usize| place - place % 32 + [0, 16, 8, 24][place / 8 % 4] + place % 8;
    from_fn(|quad| from_fn(|to| from_fn(|unit| weight(packed(4 * quad + unit), to) as i8)))
}

#[inline(always)]
#[expect(unsafe_code, reason = "the compiler does not emit `maddubs` by itself: see the evaluation bench")]
pub(super) fn propagate_first_layer(
    cpu: Avx2,
    sums: &Block,
    weights: &[Block; HEADS],
    second_weights: &SecondWeights,
    second: &mut SecondSums,
) -> [i32; HEADS] {
    let (sums, weights): (&[__m256i; 8], &[[__m256i; 8]; HEADS]) = (cast_ref(sums), cast_ref(weights));
    // SAFETY: these intrinsics touch no memory and need only AVX2, which the `Avx2` argument proves.
    unsafe {
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ONE));
        let (mut totals, mut inputs, mut bytes) = ([zero; HEADS], [zero; 8], [zero; 4]);
        for lane in 0..8 {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(sums[lane], zero), one);
            let square = _mm256_mullo_epi16(clipped, clipped);
            for head in 0..HEADS {
                totals[head] = _mm256_add_epi32(totals[head], _mm256_madd_epi16(square, weights[head][lane]));
            }
            inputs[lane] = _mm256_mulhrs_epi16(square, _mm256_set1_epi16(1 << (15 - INPUT_SHIFT)));
        }
        for lane in 0..4 {
            bytes[lane] = _mm256_packus_epi16(inputs[2 * lane], inputs[2 * lane + 1]);
        }
        // `black_box` forces the bytes into memory, from where a broadcast costs only a load.
        let quad_pairs: &[[i32; 2]; BLOCK / 8] = cast_ref(std::hint::black_box(&bytes));
        let mut sums: [__m256i; 4] = cast(*second);
        for (quads, rows) in quad_pairs.iter().zip(second_weights.by_quads.as_chunks::<2>().0) {
            let (quads, rows): (_, [[__m256i; 4]; 2]) =
                ([_mm256_set1_epi32(quads[0]), _mm256_set1_epi32(quads[1])], cast(*rows));
            for lane in 0..4 {
                let halves = _mm256_add_epi16(
                    _mm256_maddubs_epi16(quads[0], rows[0][lane]),
                    _mm256_maddubs_epi16(quads[1], rows[1][lane]),
                );
                sums[lane] = _mm256_add_epi32(sums[lane], _mm256_madd_epi16(halves, _mm256_set1_epi16(1)));
            }
        }
        *second = cast(sums);
        horizontal_sums(cpu, totals)
    }
}

/// The sum of each vector's lanes.
#[inline(always)]
#[expect(unsafe_code, reason = "summing the vectors together takes a third of the instructions")]
pub(super) fn horizontal_sums(_: Avx2, [a, b, c]: [__m256i; HEADS]) -> [i32; HEADS] {
    // SAFETY: these intrinsics touch no memory and need only AVX2, which the `Avx2` argument proves.
    let [low, high]: [i32x4; 2] = cast(unsafe { _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, c)) });
    let [a, b, c, _] = (low + high).to_array();
    [a, b, c]
}
