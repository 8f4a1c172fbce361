//! What the search adds to a network's score.

use damier_board::Position;

use crate::Score;

/// A network learns from fast games. In slower ones an extra man may count for more, and a small edge may win more
/// often on a full board than on an emptier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calibration {
    /// What an extra man is worth beyond the network's opinion, outside the ending.
    pub per_man: i32,
    /// The thousandths by which each piece on the board stretches a small edge.
    pub per_piece: i32,
}

impl Calibration {
    pub const NONE: Self = Self { per_man: 0, per_piece: 0 };
    /// That of every network whose file has none.
    pub const IMPLIED: Self = Self { per_man: 10, per_piece: 21 };
    pub const MAX: Self = Self { per_man: 30, per_piece: 40 };

    pub fn is_valid(self) -> bool {
        (0..=Self::MAX.per_man).contains(&self.per_man) && (0..=Self::MAX.per_piece).contains(&self.per_piece)
    }

    #[inline(always)]
    pub fn apply(self, position: &Position, learned: Score) -> Score {
        const SMALL_EDGE: i32 = 45;
        const ENDING: i32 = 10;
        const UNSTRETCHED: i32 = 24;
        let (own, enemy) = (position.own().count() as i32, position.enemy().count() as i32);
        let for_men = (own - enemy) * self.per_man * (own + enemy - ENDING).clamp(0, ENDING) / ENDING;
        let score = learned.hundredths() + for_men;
        let stretch = (own + enemy - UNSTRETCHED) * self.per_piece;
        let limit = Score::MAX_EVALUATION.hundredths();
        Score::new((score + score.clamp(-SMALL_EDGE, SMALL_EDGE) * stretch / 1000).clamp(-limit, limit))
    }
}
