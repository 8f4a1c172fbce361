//! The adjustment that the search applies to a network's score.

use damier_board::Position;

use crate::Score;

/// Adjusts a network, which is trained on very fast games, to slower ones. In slower games an extra man may be worth
/// more, and a small advantage may win more often on a full board than on an emptier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calibration {
    /// The bonus for each piece of material lead, in hundredths of a man. It fades out between 20 and 10 pieces on the
    /// board.
    pub per_man: i32,
    /// How much a small advantage is scaled up for each piece on the board above 24, and down for each below, in
    /// thousandths.
    pub per_piece: i32,
}

impl Calibration {
    pub const NONE: Self = Self { per_man: 0, per_piece: 0 };
    /// The calibration of a network whose file does not state one.
    pub const DEFAULT_IN_OLD_FILES: Self = Self { per_man: 10, per_piece: 21 };
    pub const MAX: Self = Self { per_man: 30, per_piece: 40 };

    pub fn is_valid(self) -> bool {
        (0..=Self::MAX.per_man).contains(&self.per_man) && (0..=Self::MAX.per_piece).contains(&self.per_piece)
    }

    #[inline(always)]
    pub fn apply(self, position: &Position, network_score: Score) -> Score {
        const SMALL_ADVANTAGE: i32 = 45;
        const ENDGAME_PIECES: i32 = 10;
        const UNSCALED_PIECES: i32 = 24;
        let (own, enemy) = (position.own().count() as i32, position.enemy().count() as i32);
        let material_bonus =
            (own - enemy) * self.per_man * (own + enemy - ENDGAME_PIECES).clamp(0, ENDGAME_PIECES) / ENDGAME_PIECES;
        let score = network_score.hundredths() + material_bonus;
        let scale = (own + enemy - UNSCALED_PIECES) * self.per_piece;
        let limit = Score::MAX_EVALUATION.hundredths();
        Score::new((score + score.clamp(-SMALL_ADVANTAGE, SMALL_ADVANTAGE) * scale / 1000).clamp(-limit, limit))
    }
}
