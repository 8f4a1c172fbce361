//! The forward pass: from a position to its score.

use std::sync::Arc;

use damier_board::Position;
use damier_system::cpu::Cpu;

use super::flat::{self, Accumulators, Anchor};
use super::inputs::{self, DIRECT_INPUTS};
use super::{Block, Head, LOGIT_SCALE, Layout, Network, SCORE_PER_LOGIT, deep};
use crate::Score;

/// What a thread needs to evaluate one kind of body, with the output weights in the layout that its SIMD code reads.
#[derive(Debug)]
enum BodyState {
    Flat { stacks: Arc<flat::LayerStacks>, accumulators: Box<Accumulators>, output_weights: Vec<[Block; 2]> },
    Deep { layers: Arc<deep::Layers>, units: usize, output_weights: Vec<i16> },
}

/// Evaluates positions with one network. Each thread needs its own, since it holds the accumulators.
#[derive(Debug)]
pub struct Evaluator {
    body: BodyState,
    direct: Vec<[i32; DIRECT_INPUTS]>,
}

impl Evaluator {
    pub fn new(network: &Network) -> Self {
        let Head { output_weights, direct } = network.weights.head.clone();
        let body = match network.layout() {
            Layout::Flat(stacks) => {
                let accumulators = Box::new(Accumulators::new(stacks));
                BodyState::Flat {
                    stacks: Arc::clone(stacks),
                    accumulators,
                    output_weights: flat::output_weights(&output_weights).collect(),
                }
            }
            Layout::Deep(layers) => {
                BodyState::Deep { layers: Arc::clone(layers), units: network.weights.body.units(), output_weights }
            }
        };
        Self { body, direct }
    }

    /// The score for the side to move. It means little while that side has a capture to make.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        self.evaluate_incrementally(cpu, position, &mut { Anchor::NONE })
    }

    /// The same score as [`evaluate`](Self::evaluate). A flat body updates it incrementally from the accumulator that
    /// `anchor` names, which is cheap if that position is a move or two earlier. `anchor` is then set to this position.
    #[inline(always)]
    pub(crate) fn evaluate_incrementally<C: Cpu>(&mut self, cpu: C, position: &Position, anchor: &mut Anchor) -> Score {
        let (own, enemy, kings) = (position.own(), position.enemy(), position.kings());
        let bucket = inputs::output_bucket(own, enemy, kings);
        let sum = match &mut self.body {
            BodyState::Flat { stacks, accumulators, output_weights } => {
                let stack = inputs::layer_stack(bucket, stacks.len() > 1);
                let output_weights = &output_weights[bucket * stacks[stack].len()..];
                accumulators.propagate(cpu, position, anchor, (stack, &stacks[stack]), output_weights)
                    / flat::INPUT_SCALE
            }
            BodyState::Deep { layers, units, output_weights } => cpu.run(
                #[inline(always)]
                || layers.propagate(cpu, position, bucket, &output_weights[bucket * *units..]),
            ),
        };
        // A plain loop, since the compiler does not inline a sum over an iterator here.
        let mut logit = i64::from(sum);
        for (weight, input) in self.direct[bucket].into_iter().zip(inputs::direct(own, enemy, kings)) {
            logit += i64::from(weight) * i64::from(input);
        }
        let limit = i64::from(Score::MAX_EVALUATION.hundredths());
        Score::new((logit * i64::from(SCORE_PER_LOGIT) / i64::from(LOGIT_SCALE)).clamp(-limit, limit) as i32)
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
            fresh.evaluate(Portable, position)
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
