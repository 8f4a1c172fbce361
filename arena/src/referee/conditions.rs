//! What ends a game besides the rules.

use std::time::Duration;

use damier_board::Game;
use serde::{Deserialize, Serialize};

use crate::limits::micros;
use crate::record::{Ending, Ply};
use crate::stats::Outcome;

/// Knows some endgames: the result of best play for the side to move, within the draw rules.
pub type Adjudicator = dyn Fn(&Game) -> Option<Outcome> + Send + Sync;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub long_diagonal: bool,
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    /// Moves by each side after which a game is drawn.
    pub max_moves: Option<u32>,
    /// The most pieces that the [`Adjudicator`] knows.
    pub table_pieces: Option<u32>,
    #[serde(with = "micros::optional")]
    pub time_margin: Option<Duration>,
}

/// A game is won once both engines have seen a lead of `score` hundredths of a man for their last `moves` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResignRule {
    pub score: i32,
    pub moves: u32,
}

/// After move `after`, a game is drawn once both have stayed within `score` of equality for their last `moves` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawRule {
    pub score: i32,
    pub moves: u32,
    pub after: u32,
}

impl Conditions {
    /// The result for the side to move, if scores or length settle it.
    pub(super) fn judge(&self, plies: &[Ply]) -> Option<(Outcome, Ending)> {
        let moves = (plies.len() / 2) as u32;
        if let Some(rule) = self.resign {
            if agree(plies, rule.moves, |score| score >= rule.score) {
                return Some((Outcome::Win, Ending::WinByScore));
            }
            if agree(plies, rule.moves, |score| score <= -rule.score) {
                return Some((Outcome::Loss, Ending::WinByScore));
            }
        }
        let is_level = |rule: DrawRule| agree(plies, rule.moves, |score| (-rule.score..=rule.score).contains(&score));
        if self.draw.is_some_and(|rule| moves >= rule.after && is_level(rule)) {
            return Some((Outcome::Draw, Ending::DrawByScore));
        }
        self.max_moves.is_some_and(|most| moves >= most).then_some((Outcome::Draw, Ending::MoveLimit))
    }
}

/// Whether each engine's last `count` scores, as the side to move would see them, pass the test. Some engines give no
/// score for a forced move, so moves without one are passed over.
fn agree(plies: &[Ply], count: u32, passes: impl Fn(i32) -> bool) -> bool {
    [(0, -1), (1, 1)].into_iter().all(|(age, sign)| {
        let scores = plies.iter().rev().skip(age).step_by(2).filter_map(|ply| ply.insight.searched()?.score);
        scores.take(count as usize).take_while(|score| passes(score.saturating_mul(sign))).count() == count as usize
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plies(scores: &str) -> Vec<Ply> {
        scores.split(' ').map(|score| (String::new(), 0, score.parse().ok(), None, None).into()).collect()
    }

    #[test]
    fn a_win_needs_both_engines_to_agree_for_long_enough() {
        let conditions = Conditions { resign: Some(ResignRule { score: 300, moves: 2 }), ..Conditions::default() };
        let judge = |scores| conditions.judge(&plies(scores)).map(|(outcome, _)| outcome);
        assert_eq!(judge("300 -300 400 -400"), Some(Outcome::Win));
        assert_eq!(judge("0 -300 400 -400 500"), Some(Outcome::Loss));
        assert_eq!(judge("300 -300 ? -400 400 -400"), Some(Outcome::Win));
        for undecided in ["300 -300 400", "300 -299 400 -400", "400 400 400 400", "400 ? 400 ?"] {
            assert_eq!(judge(undecided), None, "{undecided}");
        }
    }

    #[test]
    fn a_draw_waits_for_its_move() {
        let conditions = Conditions { draw: Some(DrawRule { score: 5, moves: 1, after: 2 }), ..Conditions::default() };
        assert_eq!(conditions.judge(&plies("0 0 0")), None);
        assert_eq!(conditions.judge(&plies("0 0 0 -6")), None);
        assert_eq!(conditions.judge(&plies("90 90 5 -5")), Some((Outcome::Draw, Ending::DrawByScore)));
    }
}
