//! One thread's evaluation: a body's activations and the material, weighted by the head.

use std::sync::Arc;

use damier_board::Position;
use damier_system::cpu::Cpu;

use super::flat::{self, Accumulators, Anchor};
use super::inputs::{self, DIRECT};
use super::{Block, Head, LOGIT_SCALE, Layout, Network, SCORE_PER_LOGIT, deep};
use crate::Score;

/// A body, with the output weights of the head as its arithmetic needs them.
#[derive(Debug)]
enum Stack {
    Flat { stages: Arc<flat::Stages>, accumulators: Box<Accumulators>, outputs: Vec<[Block; 2]> },
    Deep { layers: Arc<deep::Layers>, units: usize, outputs: Vec<i16> },
}

#[derive(Debug)]
pub struct Evaluator {
    stack: Stack,
    direct: Vec<[i32; DIRECT]>,
}

impl Evaluator {
    pub fn new(network: &Network) -> Self {
        let Head { outputs, direct } = network.weights.head.clone();
        let stack = match network.layout() {
            Layout::Flat(stages) => {
                let accumulators = Box::new(Accumulators::new(stages));
                Stack::Flat { stages: Arc::clone(stages), accumulators, outputs: flat::outputs(&outputs).collect() }
            }
            Layout::Deep(layers) => {
                Stack::Deep { layers: Arc::clone(layers), units: network.weights.body.units(), outputs }
            }
        };
        Self { stack, direct }
    }

    /// The score for the side to move. It means little while that side has a capture to make.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        self.evaluate_below(cpu, position, &mut { Anchor::NONE })
    }

    /// The same score, which a flat body gives for less work if the anchor's position is a move or two before this
    /// one. This one becomes the anchor.
    #[inline(always)]
    pub(crate) fn evaluate_below<C: Cpu>(&mut self, cpu: C, position: &Position, anchor: &mut Anchor) -> Score {
        let (own, enemy, kings) = (position.own(), position.enemy(), position.kings());
        let output = inputs::output(own, enemy, kings);
        let sum = match &mut self.stack {
            Stack::Flat { stages, accumulators, outputs } => {
                let stage = inputs::stage(output, stages.len() > 1);
                let outputs = &outputs[output * stages[stage].len()..];
                accumulators.propagate(cpu, position, anchor, (stage, &stages[stage]), outputs) / flat::INPUT_SCALE
            }
            Stack::Deep { layers, units, outputs } => cpu.run(
                #[inline(always)]
                || layers.propagate(cpu, position, output, &outputs[output * *units..]),
            ),
        };
        let direct = self.direct[output].iter().zip(inputs::direct(own, enemy, kings));
        let logit = i64::from(sum) + direct.map(|(&weight, input)| i64::from(weight) * i64::from(input)).sum::<i64>();
        let limit = i64::from(Score::MAX_EVALUATION.hundredths());
        Score::new((logit * i64::from(SCORE_PER_LOGIT) / i64::from(LOGIT_SCALE)).clamp(-limit, limit) as i32)
    }
}

#[cfg(test)]
mod tests {
    use damier_system::cpu::Portable;

    use super::*;

    /// Two moves at each ply, down lines that outrun the levels and cross stages.
    fn walk(evaluator: &mut Evaluator, fresh: &mut Evaluator, position: &Position, mut anchor: Anchor, depth: usize) {
        assert_eq!(evaluator.evaluate_below(Portable, position, &mut anchor), fresh.evaluate(Portable, position));
        let width = if depth == 0 { 0 } else { 1 + usize::from(depth.is_multiple_of(6)) };
        for &mv in position.legal_moves().iter().take(width) {
            walk(evaluator, fresh, &position.play_unchecked(mv), anchor, depth - 1);
        }
    }

    #[test]
    fn an_anchor_changes_no_score() {
        let [mut anchored, mut plain] =
            [(); 2].map(|()| Evaluator::new(&Network::built_in_for(damier_board::Variant::Killer)));
        walk(&mut anchored, &mut plain, &Position::START, Anchor::NONE, 48);
    }
}
