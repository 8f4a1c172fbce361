//! What a quiet position is worth to the search: the network's word corrected for strong play, or a bound that spares
//! asking the network.

use damier_board::Position;
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::{Node, Window};
use crate::Score;

/// The number of pieces at which the network's scale stands uncorrected, and below which estimates grow unsure.
const MIDDLE_GAME: i32 = 24;

impl Node {
    /// The last evaluation on the way here, adjusted for the men taken since. Kings are worth too much or too little.
    #[inline(always)]
    pub fn estimate(&self) -> Option<Score> {
        let positional = self.positional.filter(|_| self.position.kings().is_empty())?;
        Some(Score::new(i32::from(positional) + material(&self.position)))
    }

    #[inline(always)]
    fn anchor_estimates(&mut self, evaluation: Score) {
        let positional = (evaluation.hundredths() - material(&self.position)) as i16;
        self.positional = self.position.kings().is_empty().then_some(positional);
    }
}

#[inline(always)]
fn lead(position: &Position) -> i32 {
    position.own().count() as i32 - position.enemy().count() as i32
}

#[inline(always)]
fn material(position: &Position) -> i32 {
    const MAN: i32 = 90;
    MAN * lead(position)
}

impl<C: Cpu> Searcher<'_, C> {
    /// The evaluation, or a bound outside the window if the estimate is far outside it. Half of all leaves come after
    /// a man was given for nothing.
    #[inline(always)]
    pub(super) fn appraise(&mut self, node: &mut Node, window: Window) -> Score {
        self.appraisals += 1;
        self.appraisal_plies += node.ply() as u64;
        if let Some(estimate) = node.estimate() {
            let missing = (MIDDLE_GAME - node.position.occupied().count() as i32).max(0);
            let doubt = self.tuning.estimate_margin + self.tuning.estimate_margin_per_piece * missing;
            if estimate - doubt >= window.beta {
                return estimate - doubt;
            }
            if estimate + doubt <= window.alpha {
                return estimate + doubt;
            }
        }
        let evaluation = self.evaluate(node);
        node.anchor_estimates(evaluation);
        evaluation
    }

    /// For rare callers, which need no copy of the evaluation of their own.
    #[cold]
    pub(super) fn evaluate_apart(&mut self, node: &Node) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.evaluate(node),
        )
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &Node) -> Score {
        let learned = self.memory.evaluator.evaluate(self.cpu, &node.position);
        node.fade(self.calibrate(&node.position, learned))
    }

    /// The network learns from hasty games. In careful ones an extra man counts for more, and a small edge wins more
    /// often on a full board than on an emptier one.
    #[inline(always)]
    fn calibrate(&self, position: &Position, learned: Score) -> Score {
        const SMALL_EDGE: i32 = 45;
        const ENDING: i32 = 10;
        let pieces = position.occupied().count() as i32;
        let for_men = lead(position) * self.tuning.calibration_per_man * (pieces - ENDING).clamp(0, ENDING) / ENDING;
        let score = learned.hundredths() + for_men;
        let stretch = (pieces - MIDDLE_GAME) * self.tuning.calibration_per_piece;
        let limit = Score::MAX_EVALUATION.hundredths();
        Score::new((score + score.clamp(-SMALL_EDGE, SMALL_EDGE) * stretch / 1000).clamp(-limit, limit))
    }
}
