//! One thread's accumulators.

use std::hint::select_unpredictable;
use std::sync::Arc;

use damier_board::{Position, Side};
use damier_system::cpu::Cpu;

use super::inputs::{DIRECT, OUTPUTS, STAGES};
use super::{
    Block, Head, INPUT_SCALE, LOGIT_SCALE, Network, PATTERN_SCALE, Patterns, SCORE_PER_LOGIT, Slice, Weights, inputs,
    portable,
};
use crate::Score;

/// In White's view, the slot of a row to add and the slot of a row to take away. A ghost's row of zeros stands in for
/// a missing one.
pub(super) type Change = [u8; 2];

/// The way from an earlier position to this one's output.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    /// Where the earlier position's sums begin, and where this one's go.
    pub from: usize,
    pub to: usize,
    /// Never none.
    pub changes: &'a [Change],
    /// For each block of units.
    pub outputs: &'a [[Block; 2]],
    /// The view of the side to move.
    pub turn: usize,
}

/// The accumulators of one stage. A longer line uses the first ones again, which only makes its differences larger.
const LEVELS: usize = 16;

/// Names the accumulator of the last position evaluated on the way to a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor(u8);

impl Anchor {
    pub const NONE: Self = Self(u8::MAX);
}

/// How far to take it that the opponent of one side is the weaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contempt {
    pub stronger: Side,
    pub percent: u8,
}

/// Evaluates each position by its difference from an earlier one, so nodes that are never evaluated cost nothing.
#[derive(Debug)]
pub struct Evaluator {
    network: Arc<Network>,
    /// For each stage and level, and in it for each block of units, White's view and Black's.
    sums: Vec<[Block; 2]>,
    /// The position that each accumulator stands for.
    pieces: Box<[Pieces; 256]>,
    /// Each stage's last accumulator.
    latest: [u8; STAGES],
    /// The heads in use: one, or with contempt one for each side to move.
    outputs: Vec<[Block; 2]>,
    direct: Vec<[i32; DIRECT]>,
    contempt: Option<Contempt>,
    /// Room for the changes of one evaluation.
    changes: [Change; 64],
}

#[derive(Clone, Copy, Debug, Default)]
struct Pieces {
    occupied: u64,
    black: u64,
    /// White's kings and Black's men.
    odd: u64,
}

impl Pieces {
    /// The slot, in White's view, of the piece on the first of `squares`; a ghost's if there is none.
    #[inline(always)]
    fn first_slot(self, squares: u64) -> u8 {
        let index = (squares | 1 << 63).trailing_zeros();
        (128 * (self.black >> index & 1) + 64 * (self.odd >> index & 1)) as u8 + index as u8
    }

    #[inline(always)]
    fn of(position: &Position) -> Self {
        let black = position.pieces(Side::Black).bits();
        Self { occupied: position.occupied().bits(), black, odd: position.kings().bits() ^ black }
    }

    #[inline(always)]
    fn changes_since(self, last: Self, changes: &mut [Change; 64]) -> &[Change] {
        let differing = (self.occupied ^ last.occupied) | (self.black ^ last.black) | (self.odd ^ last.odd);
        let (mut added, mut removed) = (differing & self.occupied, differing & last.occupied);
        let mut count = 0;
        loop {
            changes[count % 64] = [self.first_slot(added), last.first_slot(removed)];
            added &= added.wrapping_sub(1);
            removed &= removed.wrapping_sub(1);
            count += 1;
            if added | removed == 0 {
                return &changes[..count];
            }
        }
    }
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        let levels = network.stages.iter().flat_map(|slices| std::iter::repeat_n(slices, LEVELS));
        Self {
            sums: levels.flatten().map(|slice| [slice.bias; 2]).collect(),
            pieces: Box::new([Pieces::default(); 256]),
            latest: std::array::from_fn(|stage| (stage * LEVELS) as u8),
            outputs: network.weights.head.blocks().collect(),
            direct: network.weights.head.direct.clone(),
            contempt: None,
            changes: [Change::default(); 64],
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

    /// The same score, for less work if the anchor's position is a move or two before this one. This one becomes the anchor.
    #[inline(always)]
    pub(crate) fn evaluate_below<C: Cpu>(&mut self, cpu: C, position: &Position, anchor: &mut Anchor) -> Score {
        let (own, enemy, kings) = (position.own(), position.enemy(), position.kings());
        // The patterns' weights come from memory while the hidden layer is worked out.
        let mut due = None;
        if let Some(patterns) = &self.network.weights.patterns
            && let Some(fillings) = Patterns::fillings(position)
        {
            patterns.prefetch(&due.insert((patterns, fillings)).1);
        }
        let output = inputs::output(own, enemy, kings);
        let stage = inputs::stage(output, self.network.weights.staged);
        let above = usize::from(anchor.0);
        let from = select_unpredictable(above / LEVELS == stage, anchor.0, self.latest[stage]);
        let to = (stage * LEVELS + (above + 1) % LEVELS) as u8;
        (anchor.0, self.latest[stage]) = (to, to);
        let (from, to, now) = (usize::from(from), usize::from(to), Pieces::of(position));
        let changes = now.changes_since(self.pieces[from], &mut self.changes);
        self.pieces[to] = now;
        let slices = &self.network.stages[stage];
        let (blocks, turn) = (slices.len(), position.turn() as usize);
        let output = output + OUTPUTS * (turn & usize::from(self.contempt.is_some()));
        let step =
            Step { from: from * blocks, to: to * blocks, changes, outputs: &self.outputs[output * blocks..], turn };
        let hidden = propagate(cpu, slices, &mut self.sums, step);
        // Hidden from the optimiser, which would keep all sixteen addresses on the stack.
        let patterns =
            if let Some((patterns, fillings)) = std::hint::black_box(&due) { patterns.sum(fillings) } else { 0 };
        let direct = self.direct[output].iter().zip(inputs::direct(own, enemy, kings));
        let logit = i64::from(hidden / INPUT_SCALE + patterns * (LOGIT_SCALE / PATTERN_SCALE))
            + direct.map(|(&weight, input)| i64::from(weight) * i64::from(input)).sum::<i64>();
        let limit = i64::from(Score::MAX_EVALUATION.hundredths());
        Score::new((logit * i64::from(SCORE_PER_LOGIT) / i64::from(LOGIT_SCALE)).clamp(-limit, limit) as i32)
    }
}

/// Brings the accumulators up to date, and returns their weighted activations.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "there is only the portable level"))]
fn propagate<C: Cpu>(cpu: C, slices: &[Slice], sums: &mut [[Block; 2]], step: Step) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = cpu.avx2() {
        return super::avx2::propagate(avx2, slices, sums, step);
    }
    portable::propagate(slices, sums, step)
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
