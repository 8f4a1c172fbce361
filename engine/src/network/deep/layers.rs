//! A deep body laid out for evaluation, and the way through it.

use damier_board::Position;
use damier_system::cpu::Cpu;

use super::first::FirstLayer;
use super::{Deep, ONE, SECOND, SECOND_WEIGHT_SCALE, portable, split, windows};
use crate::network::inputs::{self, STAGES};
use crate::network::{BLOCK, Block, flat};

/// Four of the second layer's inputs, times their weights, add up in 16 bits.
const SECOND_INPUT_SCALE: i16 = 64;
/// From the square of a clipped sum to the second layer's input.
pub(super) const INPUT_SHIFT: i32 = (ONE / SECOND_INPUT_SCALE * ONE).ilog2() as i32;
/// From the second layer's sum to the scale of the first's.
pub(super) const SUM_SHIFT: i32 = (SECOND_WEIGHT_SCALE * SECOND_INPUT_SCALE / ONE).ilog2() as i32;

pub(super) type SecondSums = [i32; SECOND];

/// The weights from a block of the first layer to one stage's second layer.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Links {
    pub by_pairs: portable::Pairs,
    #[cfg(target_arch = "x86_64")]
    pub by_fours: super::avx2::Fours,
}

/// One block of the first layer's units.
#[derive(Debug)]
struct Slice {
    first: FirstLayer,
    /// For each stage.
    links: Vec<Links>,
}

#[derive(Debug)]
pub(in crate::network) struct Layers {
    slices: Vec<Slice>,
    second_biases: [SecondSums; STAGES],
}

impl Layers {
    pub fn new(deep: &Deep) -> Self {
        let second: &[[i16; SECOND]] = split(&deep.values, deep.width)[2].as_chunks().0;
        let row = |stage: usize, unit: usize| second[stage * (deep.width + 1) + unit];
        let links = |stage: usize, first: usize| {
            let weight = |from: usize, to: usize| row(stage, first + from)[to];
            Links {
                #[cfg(target_arch = "x86_64")]
                by_fours: super::avx2::fours(weight),
                by_pairs: portable::pairs(weight),
            }
        };
        let slice = |first: usize| Slice {
            first: FirstLayer::new(deep, first),
            links: (0..STAGES).map(|stage| links(stage, first)).collect(),
        };
        // Each bias also rounds its sum.
        let biases =
            |stage| row(stage, deep.width).map(|bias| i32::from(bias * SECOND_INPUT_SCALE) + (1 << (SUM_SHIFT - 1)));
        Self { slices: (0..deep.width).step_by(BLOCK).map(slice).collect(), second_biases: std::array::from_fn(biases) }
    }

    /// The position's activations, weighted by its output's row of a head, in units of the logit's scale.
    #[inline(always)]
    pub fn propagate(&self, cpu: impl Cpu, position: &Position, output: usize, weights: &[i16]) -> i32 {
        let (fillings, stage) = (windows::fillings(position), inputs::stage(output, true));
        let (first_weights, rest) = weights.split_at(self.slices.len() * BLOCK);
        let (mut second, mut total) = (self.second_biases[stage], 0);
        for (slice, weights) in self.slices.iter().zip(first_weights.as_chunks().0) {
            let first = slice.first.sums(position, &fillings, output);
            total += i64::from(activate_first(cpu, &first, weights, &slice.links[stage], &mut second));
        }
        total += i64::from(portable::activate_second(second, &rest.as_chunks().0[0]));
        ((total * i64::from(flat::INPUT_SCALE)) >> (2 * ONE.ilog2())) as i32
    }
}

/// Adds a block's activations to the second layer's sums, and returns them weighted.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "there is only the portable level"))]
fn activate_first(cpu: impl Cpu, sums: &Block, weights: &[i16; BLOCK], links: &Links, second: &mut SecondSums) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = cpu.avx2() {
        return super::avx2::activate_first(avx2, sums, weights, links, second);
    }
    portable::activate_first(sums, weights, links, second)
}
