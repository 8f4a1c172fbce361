//! The forward pass: from a position to its score.

use std::sync::Arc;

use damier_board::Position;
use damier_system::cpu::Cpu;

use super::deep::{self, HEADS, OutputWeights};
use super::flat::{self, Accumulators, Anchor};
use super::inputs::{self, DIRECT_INPUTS, OUTPUT_BUCKETS};
use super::{Block, LOGIT_SCALE, Layout, Network, SCORE_PER_LOGIT, Uncertainty, Weights};
use crate::Score;

/// What a thread needs to evaluate one kind of body, with the output weights in the layout that its SIMD code reads.
#[derive(Debug)]
enum BodyState {
    Flat { stacks: Arc<flat::LayerStacks>, accumulators: Box<Accumulators>, output_weights: Vec<[Block; 2]> },
    Deep { layers: Arc<deep::Layers>, output_weights: Vec<OutputWeights> },
}

/// What the network says of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    pub score: Score,
    pub uncertainty: Uncertainty,
}

/// Evaluates positions with one network. Each thread needs its own, since it holds the accumulators.
#[derive(Debug)]
pub struct Evaluator {
    body: BodyState,
    direct: Vec<[[i32; DIRECT_INPUTS]; HEADS]>,
}

impl Evaluator {
    pub fn new(network: &Network) -> Self {
        let Weights { body, head, uncertainty, .. } = &network.weights;
        let [upside, downside] =
            uncertainty.clone().unwrap_or_else(|| Uncertainty::TYPICAL.constant_heads(body.units()));
        let heads = [head, &upside, &downside];
        let body = match network.layout() {
            Layout::Flat(stacks) => {
                let accumulators = Box::new(Accumulators::new(stacks));
                BodyState::Flat {
                    stacks: Arc::clone(stacks),
                    accumulators,
                    output_weights: flat::output_weights(&head.output_weights).collect(),
                }
            }
            Layout::Deep(layers) => {
                let rows =
                    |bucket: usize| heads.map(|head| &head.output_weights[bucket * body.units()..][..body.units()]);
                let output_weights = (0..OUTPUT_BUCKETS).map(rows).map(OutputWeights::new).collect();
                BodyState::Deep { layers: Arc::clone(layers), output_weights }
            }
        };
        Self { body, direct: (0..OUTPUT_BUCKETS).map(|bucket| heads.map(|head| head.direct[bucket])).collect() }
    }

    /// The score for the side to move. It means little while that side has a capture to make.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        self.evaluate_with_uncertainty(cpu, position).score
    }

    #[inline(always)]
    pub fn evaluate_with_uncertainty<C: Cpu>(&mut self, cpu: C, position: &Position) -> Evaluation {
        self.evaluate_incrementally(cpu, position, &mut { Anchor::NONE })
    }

    /// What the heads read from a deep body, each from 0 to 1. A flat body gives none.
    pub fn activations(&self, position: &Position) -> Vec<f32> {
        match &self.body {
            BodyState::Flat { .. } => Vec::new(),
            BodyState::Deep { layers, .. } => layers.activations(position),
        }
    }

    /// The same as a fresh evaluation. A flat body updates it incrementally from the accumulator that `anchor` names,
    /// which is cheap if that position is a move or two earlier. `anchor` is then set to this position.
    #[inline(always)]
    pub(crate) fn evaluate_incrementally<C: Cpu>(
        &mut self,
        cpu: C,
        position: &Position,
        anchor: &mut Anchor,
    ) -> Evaluation {
        let (own, enemy, kings) = (position.own(), position.enemy(), position.kings());
        let bucket = inputs::output_bucket(own, enemy, kings);
        let sums = match &mut self.body {
            BodyState::Flat { stacks, accumulators, output_weights } => {
                let stack = inputs::layer_stack(bucket, stacks.len() > 1);
                let output_weights = &output_weights[bucket * stacks[stack].len()..];
                let sum = accumulators.propagate(cpu, position, anchor, (stack, &stacks[stack]), output_weights);
                [sum / flat::INPUT_SCALE, 0, 0]
            }
            BodyState::Deep { layers, output_weights } => cpu.run(
                #[inline(always)]
                || layers.propagate(cpu, position, bucket, &output_weights[bucket]),
            ),
        };
        // Plain loops, since the compiler does not inline a sum over an iterator here.
        let (mut logits, inputs) = ([0; HEADS], inputs::direct(own, enemy, kings));
        for head in 0..HEADS {
            logits[head] = i64::from(sums[head]);
            for (weight, input) in self.direct[bucket][head].into_iter().zip(inputs) {
                logits[head] += i64::from(weight) * i64::from(input);
            }
        }
        let ([logit, upside, downside], limit) = (logits, i64::from(Score::MAX_EVALUATION.hundredths()));
        let score =
            Score::new((logit * i64::from(SCORE_PER_LOGIT) / i64::from(LOGIT_SCALE)).clamp(-limit, limit) as i32);
        Evaluation { score, uncertainty: Uncertainty::from_logits(upside, downside) }
    }
}

#[cfg(test)]
mod tests {
    use damier_system::cpu::Portable;

    use super::*;

    /// Compares incremental and fresh evaluations along lines that are long enough to wrap the ring of accumulators and
    /// to change layer stack.
    fn walk(evaluator: &mut Evaluator, fresh: &mut Evaluator, position: &Position, mut anchor: Anchor, depth: usize) {
        assert_eq!(
            evaluator.evaluate_incrementally(Portable, position, &mut anchor),
            fresh.evaluate_with_uncertainty(Portable, position)
        );
        let width = if depth == 0 { 0 } else { 1 + usize::from(depth.is_multiple_of(6)) };
        for &mv in position.legal_moves().iter().take(width) {
            walk(evaluator, fresh, &position.play_unchecked(mv), anchor, depth - 1);
        }
    }

    #[test]
    fn an_anchor_changes_no_score() {
        let flat = Network::from_bytes(include_bytes!("../../../tests/data/format-1.net")).unwrap();
        let [mut anchored, mut plain] = [(); 2].map(|()| Evaluator::new(&flat));
        walk(&mut anchored, &mut plain, &Position::START, Anchor::NONE, 48);
    }
}
