//! One thread's evaluation: the hidden layer, the head and the patterns, added up.

use std::sync::Arc;

use damier_board::{Position, Side};
use damier_system::cpu::Cpu;

use super::accumulators::{Accumulators, Anchor};
use super::inputs::{self, DIRECT, OUTPUTS};
use super::{
    Block, Fillings, Head, INPUT_SCALE, LOGIT_SCALE, Network, PATTERN_SCALE, Patterns, SCORE_PER_LOGIT, Weights,
};
use crate::Score;

/// How far to take it that the opponent of one side is the weaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contempt {
    pub stronger: Side,
    pub percent: u8,
}

#[derive(Debug)]
pub struct Evaluator {
    network: Arc<Network>,
    accumulators: Accumulators,
    /// The heads in use: one, or with contempt one for each side to move.
    outputs: Vec<[Block; 2]>,
    direct: Vec<[i32; DIRECT]>,
    contempt: Option<Contempt>,
    /// Those of the position in hand.
    fillings: Fillings,
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            accumulators: Accumulators::new(&network.stages),
            outputs: network.weights.head.blocks().collect(),
            direct: network.weights.head.direct.clone(),
            contempt: None,
            fillings: Fillings::default(),
            network,
        }
    }

    /// Returns the contempt in force, which is none if the network has not learned any.
    pub(crate) fn set_contempt(&mut self, contempt: Option<Contempt>) -> Option<Contempt> {
        let Weights { head, contempt: Some(learned), .. } = &self.network.weights else { return None };
        if std::mem::replace(&mut self.contempt, contempt) == contempt {
            return contempt;
        }
        let leaning = |Contempt { stronger, percent }| {
            Side::BOTH.map(|turn| head.towards(&learned[usize::from(turn != stronger)], percent)).to_vec()
        };
        let heads = contempt.map_or_else(|| vec![head.clone()], leaning);
        self.outputs = heads.iter().flat_map(Head::blocks).collect();
        self.direct = heads.into_iter().flat_map(|head| head.direct).collect();
        contempt
    }

    /// The score for the side to move. It means little while that side has a capture to make.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        self.evaluate_below(cpu, position, &mut { Anchor::NONE })
    }

    /// The same score, for less work if the anchor's position is a move or two before this one. This one becomes the
    /// anchor.
    #[inline(always)]
    pub(crate) fn evaluate_below<C: Cpu>(&mut self, cpu: C, position: &Position, anchor: &mut Anchor) -> Score {
        let Network { stages, weights } = &*self.network;
        let (own, enemy, kings) = (position.own(), position.enemy(), position.kings());
        // The patterns' weights come from memory while the hidden layer is worked out.
        let mut patterns = None;
        if let Some(tables) = &weights.patterns
            && let Some(fillings) = Patterns::fillings(position)
        {
            (patterns, self.fillings) = (Some(tables), fillings);
            tables.prefetch(&self.fillings);
        }
        let output = inputs::output(own, enemy, kings);
        let stage = inputs::stage(output, weights.staged);
        let row = output + OUTPUTS * (position.turn() as usize & usize::from(self.contempt.is_some()));
        let outputs = &self.outputs[row * stages[stage].len()..];
        let mut sum =
            self.accumulators.propagate(cpu, position, anchor, (stage, &stages[stage]), outputs) / INPUT_SCALE;
        if let Some(patterns) = patterns {
            sum += patterns.sum(&self.fillings) * (LOGIT_SCALE / PATTERN_SCALE);
        }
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
        let [mut anchored, mut plain] = [(); 2].map(|()| Evaluator::new(Network::built_in()));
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
