//! A deep body's weights in the layout for evaluation, and its forward pass.

use damier_board::Position;
use damier_system::cpu::{Cpu, Portable};

use super::transformer::FeatureTransformer;
use super::{Deep, ONE, SECOND_WEIGHT_SCALE, SECOND_WIDTH, portable, split, windows};
use crate::network::inputs::{self, LAYER_STACKS};
use crate::network::{BLOCK, Block, flat};

/// The quantisation scale of the second layer's inputs. It is small enough that four products of input and weight add
/// up within 16 bits.
const SECOND_INPUT_SCALE: i16 = 64;
/// The right shift that rescales a first-layer activation to the second layer's input scale.
pub(super) const INPUT_SHIFT: i32 = (ONE / SECOND_INPUT_SCALE * ONE).ilog2() as i32;
/// The right shift that rescales a second-layer sum to the scale of [`ONE`].
pub(super) const SUM_SHIFT: i32 = (SECOND_WEIGHT_SCALE * SECOND_INPUT_SCALE / ONE).ilog2() as i32;

/// The score's head, and the two of its uncertainty.
pub(in crate::network) const HEADS: usize = 3;

pub(super) type SecondSums = [i32; SECOND_WIDTH];

/// One output bucket's weights in each head.
#[derive(Debug)]
pub(in crate::network) struct OutputWeights {
    first: Vec<[Block; HEADS]>,
    second: [[i16; SECOND_WIDTH]; HEADS],
}

impl OutputWeights {
    pub fn new(rows: [&[i16]; HEADS]) -> Self {
        let width = rows[0].len() - SECOND_WIDTH;
        Self {
            first: (0..width).step_by(BLOCK).map(|first| rows.map(|row| Block::from_slice(&row[first..]))).collect(),
            second: rows.map(|row| std::array::from_fn(|unit| row[width + unit])),
        }
    }
}

/// The weights from one block of the first layer to the second layer of one layer stack, laid out for the portable code
/// and for the products of bytes.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct SecondWeights {
    pub by_pairs: portable::Pairs,
    #[cfg(target_arch = "x86_64")]
    pub by_quads: super::avx2::Quads,
    #[cfg(target_arch = "aarch64")]
    pub by_quads: super::neon::Quads,
}

/// All the weights into and out of one block of first-layer units.
#[derive(Debug)]
struct BlockWeights {
    transformer: FeatureTransformer,
    /// One for each layer stack.
    second_weights: Vec<SecondWeights>,
}

#[derive(Debug)]
pub(in crate::network) struct Layers {
    blocks: Vec<BlockWeights>,
    second_biases: [SecondSums; LAYER_STACKS],
}

impl Layers {
    pub fn new(deep: &Deep) -> Self {
        let second: &[[i16; SECOND_WIDTH]] = split(&deep.values, deep.width)[2].as_chunks().0;
        let row = |stack: usize, unit: usize| second[stack * (deep.width + 1) + unit];
        let second_weights = |stack: usize, first: usize| {
            let weight = |from: usize, to: usize| row(stack, first + from)[to];
            SecondWeights {
                #[cfg(target_arch = "x86_64")]
                by_quads: super::avx2::quads(weight),
                #[cfg(target_arch = "aarch64")]
                by_quads: super::neon::quads(weight),
                by_pairs: portable::pairs(weight),
            }
        };
        let block_weights = |first: usize| BlockWeights {
            transformer: FeatureTransformer::new(deep, first),
            second_weights: (0..LAYER_STACKS).map(|stack| second_weights(stack, first)).collect(),
        };
        // Each bias includes half of what `SUM_SHIFT` divides by, so that the shift rounds to the nearest.
        let biases =
            |stack| row(stack, deep.width).map(|bias| i32::from(bias * SECOND_INPUT_SCALE) + (1 << (SUM_SHIFT - 1)));
        Self {
            blocks: (0..deep.width).step_by(BLOCK).map(block_weights).collect(),
            second_biases: std::array::from_fn(biases),
        }
    }

    /// The forward pass: the dot product of both layers' activations with each head's weights. It is scaled by
    /// [`LOGIT_SCALE`](crate::network::LOGIT_SCALE).
    #[inline(always)]
    pub fn propagate(
        &self,
        cpu: impl Cpu,
        position: &Position,
        bucket: usize,
        weights: &OutputWeights,
    ) -> [i32; HEADS] {
        let (patterns, stack) = (windows::pattern_indices(position), inputs::layer_stack(bucket, true));
        let (mut second, mut totals) = (self.second_biases[stack], [0; HEADS]);
        for (block, weights) in self.blocks.iter().zip(&weights.first) {
            let sums = block.transformer.sums(position, &patterns, bucket);
            let products = propagate_first_layer(cpu, &sums, weights, &block.second_weights[stack], &mut second);
            for head in 0..HEADS {
                totals[head] += i64::from(products[head]);
            }
        }
        let (activations, mut outputs) = (portable::activate_second(second), [0; HEADS]);
        for head in 0..HEADS {
            let total = totals[head] + i64::from(portable::dot(&activations, &weights.second[head]));
            outputs[head] = ((total * i64::from(flat::INPUT_SCALE)) >> (2 * ONE.ilog2())) as i32;
        }
        outputs
    }

    /// The activations of both layers, from 0 to 1.
    pub fn activations(&self, position: &Position) -> Vec<f32> {
        let bucket = inputs::output_bucket(position.own(), position.enemy(), position.kings());
        let (patterns, stack) = (windows::pattern_indices(position), inputs::layer_stack(bucket, true));
        let (mut second, mut activations) = (self.second_biases[stack], Vec::new());
        for block in &self.blocks {
            let sums = block.transformer.sums(position, &patterns, bucket);
            propagate_first_layer(Portable, &sums, &[Block::ZERO; HEADS], &block.second_weights[stack], &mut second);
            activations.extend(portable::activate_first(&sums));
        }
        activations.extend(portable::activate_second(second));
        activations
            .iter()
            .flat_map(|lanes| lanes.to_array())
            .map(|unit| f32::from(unit) / f32::from(ONE * ONE))
            .collect()
    }
}

/// Activates one block of the first layer and adds its contribution to the second layer's sums. Returns the dot product
/// of the activations with each head's `weights`.
#[inline(always)]
#[cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    expect(unused_variables, reason = "other processors have one level")
)]
fn propagate_first_layer(
    cpu: impl Cpu,
    sums: &Block,
    weights: &[Block; HEADS],
    second_weights: &SecondWeights,
    second: &mut SecondSums,
) -> [i32; HEADS] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = cpu.avx512() {
        return super::avx512::propagate_first_layer(avx512, sums, weights, second_weights, second);
    } else if let Some(avx2) = cpu.avx2() {
        return super::avx2::propagate_first_layer(avx2, sums, weights, second_weights, second);
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(dot_product) = cpu.dot_product() {
        return super::neon::propagate_first_layer(dot_product, sums, weights, second_weights, second);
    }
    portable::propagate_first_layer(sums, weights, second_weights, second)
}
