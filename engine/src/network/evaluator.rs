//! One thread's evaluation: a body's activations and the material, weighted by the head in use.

use std::sync::Arc;

use damier_board::{Position, Side};
use damier_system::cpu::Cpu;

use super::flat::{self, Accumulators, Anchor};
use super::inputs::{self, DIRECT, OUTPUTS};
use super::{Block, Head, LOGIT_SCALE, Layout, Network, SCORE_PER_LOGIT, Weights, deep};
use crate::Score;

/// How far to take it that the opponent of one side is the weaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contempt {
    pub stronger: Side,
    pub percent: u8,
}

/// A body, with the output weights of the heads in use as its arithmetic needs them.
#[derive(Debug)]
enum Stack {
    Flat { stages: Arc<flat::Stages>, accumulators: Box<Accumulators>, outputs: Vec<[Block; 2]> },
    Deep { layers: Arc<deep::Layers>, units: usize, outputs: Vec<i16> },
}

#[derive(Debug)]
pub struct Evaluator {
    network: Arc<Network>,
    stack: Stack,
    /// Of the heads in use: one, or with contempt one for each side to move.
    direct: Vec<[i32; DIRECT]>,
    contempt: Option<Contempt>,
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        let stack = match network.layout() {
            Layout::Flat(stages) => {
                let accumulators = Box::new(Accumulators::new(stages));
                Stack::Flat { stages: Arc::clone(stages), accumulators, outputs: Vec::new() }
            }
            Layout::Deep(layers) => {
                Stack::Deep { layers: Arc::clone(layers), units: network.weights.body.units(), outputs: Vec::new() }
            }
        };
        let head = network.weights.head.clone();
        let mut evaluator = Self { network, stack, direct: Vec::new(), contempt: None };
        evaluator.use_heads(&[head]);
        evaluator
    }

    fn use_heads(&mut self, heads: &[Head]) {
        let weights = heads.iter().map(|head| &head.outputs);
        match &mut self.stack {
            Stack::Flat { outputs, .. } => *outputs = weights.flat_map(|weights| flat::outputs(weights)).collect(),
            Stack::Deep { outputs, .. } => *outputs = weights.flatten().copied().collect(),
        }
        self.direct = heads.iter().flat_map(|head| &head.direct).copied().collect();
    }

    /// Returns the contempt in force, which is none if the network has not learned any.
    pub(crate) fn set_contempt(&mut self, contempt: Option<Contempt>) -> Option<Contempt> {
        let Weights { head, contempt: Some(learned), .. } = &self.network.weights else { return None };
        if std::mem::replace(&mut self.contempt, contempt) != contempt {
            let leaning = |Contempt { stronger, percent }| {
                Side::BOTH.map(|turn| head.towards(&learned[usize::from(turn != stronger)], percent)).to_vec()
            };
            self.use_heads(&contempt.map_or_else(|| vec![head.clone()], leaning));
        }
        contempt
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
        let row = output + OUTPUTS * (position.turn() as usize & usize::from(self.contempt.is_some()));
        let sum = match &mut self.stack {
            Stack::Flat { stages, accumulators, outputs } => {
                let stage = inputs::stage(output, stages.len() > 1);
                let outputs = &outputs[row * stages[stage].len()..];
                accumulators.propagate(cpu, position, anchor, (stage, &stages[stage]), outputs) / flat::INPUT_SCALE
            }
            Stack::Deep { layers, units, outputs } => cpu.run(
                #[inline(always)]
                || layers.propagate(cpu, position, output, &outputs[row * *units..]),
            ),
        };
        let direct = self.direct[row].iter().zip(inputs::direct(own, enemy, kings));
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
            [(); 2].map(|()| Evaluator::new(Network::built_in_for(damier_board::Variant::Killer)));
        walk(&mut anchored, &mut plain, &Position::START, Anchor::NONE, 48);
    }

    #[test]
    fn contempt_leans_towards_the_head_of_the_side_to_move() {
        let plain = Weights::material();
        let heads =
            [2, -1].map(|logits| Head { direct: vec![[logits * LOGIT_SCALE, 0, 0]; OUTPUTS], ..plain.head.clone() });
        let mut evaluator = Evaluator::new(Network::new(Weights { contempt: Some(heads), ..plain }).unwrap().into());
        let mut scores = |contempt| {
            evaluator.set_contempt(contempt);
            [Position::START, Position::START.passed()].map(|start| evaluator.evaluate(Portable, &start).hundredths())
        };
        assert_eq!(scores(Some(Contempt { stronger: Side::White, percent: 100 })), [100, -50]);
        assert_eq!(scores(Some(Contempt { stronger: Side::Black, percent: 50 })), [-25, 50]);
        assert_eq!(scores(None), [0, 0]);
    }
}
