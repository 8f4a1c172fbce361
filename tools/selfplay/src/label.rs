//! Turns games into quiet positions with training labels.

use damier_board::{Bitboard, Position, Side};
use damier_engine::Score;
use serde::{Deserialize, Serialize};

use crate::GameRecord;

/// A quiet position with its label, `target`: the share of the points, from 0 to 1, that the side to move can expect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub white: Bitboard,
    pub black: Bitboard,
    pub kings: Bitboard,
    pub turn: Side,
    pub target: f32,
}

impl Sample {
    pub fn new(position: &Position, target: f32) -> Self {
        let (white, black) = (position.pieces(Side::White), position.pieces(Side::Black));
        Self { white, black, kings: position.kings(), turn: position.turn(), target }
    }

    /// The sample as a position of the normal game, since a sample does not record its variant.
    #[expect(clippy::missing_panics_doc, reason = "a sample is made from a position")]
    pub fn position(&self) -> Position {
        Position::new(self.turn, self.white, self.black, self.kings).expect("the pieces of a position")
    }
}

/// How a position's label is mixed from its own score, the game's later scores and the game's result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labelling {
    /// The lambda of temporal-difference learning: the weight of the next searched position's label, against the
    /// position's own score. Later scores are better informed than its own, and far less noisy than the result.
    pub lookahead: f32,
    /// The weight of the game's result in the final label.
    pub result_weight: f32,
}

impl Default for Labelling {
    fn default() -> Self {
        Self { lookahead: 0.85, result_weight: 0.0 }
    }
}

/// The share of the points that a side with this score can expect.
pub fn expected_share(score: Score, score_per_logit: u16) -> f32 {
    let logit = score.hundredths() as f32 / f32::from(score_per_logit);
    1.0 / (1.0 + (-logit).exp())
}

/// Positions after this many reversible plies in a row are skipped, since their scores reflect the 25-move rule more
/// than the position.
const MAX_KING_PLIES: u32 = 8;

impl GameRecord {
    /// Each ply's position, and whether to train on it: the move was searched, is no capture, and does not follow a
    /// long run of king moves.
    fn replay(&self) -> impl Iterator<Item = (Position, bool)> {
        let (mut position, mut king_plies) = (self.start, 0);
        self.plies.iter().map(move |ply| {
            let seen = (position, ply.score.is_some() && !ply.mv.is_capture() && king_plies < MAX_KING_PLIES);
            king_plies = if position.is_reversible(ply.mv) { king_plies + 1 } else { 0 };
            position = position.play_unchecked(ply.mv);
            seen
        })
    }

    pub fn sample_count(&self) -> usize {
        self.replay().filter(|&(_, is_kept)| is_kept).count()
            + self.branches.iter().map(Self::sample_count).sum::<usize>()
    }

    /// Appends the game's samples, the last one first, and then those of its branches.
    pub fn label(&self, labelling: Labelling, score_per_logit: u16, samples: &mut Vec<Sample>) {
        let for_side = |side: Side, share: f32| if side == Side::White { share } else { 1.0 - share };
        // `result` and `td_target` are both White's share of the points. A random move or a proven score resets them.
        let mut result = f32::from(self.white_points) / 2.0;
        let mut td_target = result;
        let positions: Vec<_> = self.replay().collect();
        for (ply, &(position, is_kept)) in self.plies.iter().zip(&positions).rev() {
            let Some(score) = ply.score else { continue };
            let own = for_side(position.turn(), expected_share(score, score_per_logit));
            if ply.at_random || score.is_decisive() {
                (td_target, result) = (own, own);
            }
            td_target = own + labelling.lookahead * (td_target - own);
            if is_kept {
                let target = td_target + labelling.result_weight * (result - td_target);
                samples.push(Sample::new(&position, for_side(position.turn(), target)));
            }
        }
        self.branches.iter().for_each(|branch| branch.label(labelling, score_per_logit, samples));
    }
}
