//! Decides when a game is over: by the rules, the tables, the engines' scores or its length.

use std::time::Duration;

use damier_board::{DrawRules, Game, Outcome, Position, Rules, Variant};
use serde::{Deserialize, Serialize};

use crate::record::Termination;
use crate::stored::{OptionalMicros, Text, is_default};

/// Moves by each side after which a game is drawn where no rule counts the moves of kings, unless the match sets another.
const UNCOUNTED_MOVES: u32 = 150;

/// Knows some endgames: the result of best play, within the draw rules.
pub type Adjudicator<'a> = dyn Fn(&Game) -> Option<Outcome> + Send + Sync + 'a;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    #[serde(default, skip_serializing_if = "is_default", with = "Text")]
    pub variant: Variant,
    pub long_diagonal: bool,
    #[serde(default, skip_serializing_if = "is_default", with = "Text")]
    pub draw_rules: DrawRules,
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    /// Moves by each side after which a game is drawn.
    pub max_moves: Option<u32>,
    /// King moves in a row, with no capture, after which a game is drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_king_plies: Option<u32>,
    /// The most pieces that the [`Adjudicator`] knows.
    pub table_pieces: Option<u32>,
    #[serde(with = "OptionalMicros")]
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
    /// With more pieces than this, a level game goes on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub most_pieces: Option<u32>,
}

/// An entry for each ply, the latest last: in hundredths of a man for the side that played it, or none for a move that
/// was not searched.
pub trait Scores: DoubleEndedIterator<Item = Option<i32>> + Clone {}

impl<T: DoubleEndedIterator<Item = Option<i32>> + Clone> Scores for T {}

/// It keeps no state, so it serves any number of games at once, and games with take-backs.
#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub conditions: &'a Conditions,
    pub adjudicator: Option<&'a Adjudicator<'a>>,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub outcome: Outcome,
    pub ending: Termination,
}

impl Conditions {
    pub fn rules(&self) -> Rules {
        Rules::default().with_long_diagonal(self.long_diagonal).with_draw_rules(self.draw_rules)
    }
}

impl Referee<'_> {
    /// A game under these conditions.
    pub fn new_game(&self, start: Position) -> Game {
        Game::with_rules(start, self.conditions.rules())
    }

    /// None while the game goes on.
    pub fn judge(&self, game: &Game, scores: &impl Scores) -> Option<Ruling> {
        if let Some(end) = game.ending() {
            return Some(Ruling { outcome: end.outcome, ending: Termination::by_rule(end.reason) });
        }
        let ruling = |ending| move |outcome| Ruling { outcome, ending };
        (self.adjudicator.and_then(|tables| tables(game)).map(ruling(Termination::Tables)))
            .or_else(|| self.win_by_scores(game, scores).map(ruling(Termination::WinByScore)))
            .or_else(|| self.is_level(game, scores).then_some(Outcome::Draw).map(ruling(Termination::DrawByScore)))
            .or_else(|| self.is_too_long(game).then_some(Outcome::Draw).map(ruling(Termination::MoveLimit)))
    }

    fn win_by_scores(&self, game: &Game, scores: &impl Scores) -> Option<Outcome> {
        let (rule, mover) = (self.conditions.resign?, game.position().turn());
        if agree(scores, rule.moves, |score| score >= rule.score) {
            return Some(Outcome::Win(mover));
        }
        agree(scores, rule.moves, |score| score <= -rule.score).then_some(Outcome::Win(mover.opponent()))
    }

    fn is_level(&self, game: &Game, scores: &impl Scores) -> bool {
        self.conditions.draw.filter(|_| game.variant().has_draws()).is_some_and(|rule| {
            moves_each(game) >= rule.after
                && rule.most_pieces.is_none_or(|most| game.position().occupied().count() <= most)
                && agree(scores, rule.moves, |score| (-rule.score..=rule.score).contains(&score))
        })
    }

    fn is_too_long(&self, game: &Game) -> bool {
        let is_uncounted = game.variant().has_draws() && !game.variant().has_fmjd_counts();
        let max_moves = self.conditions.max_moves.or(is_uncounted.then_some(UNCOUNTED_MOVES));
        max_moves.is_some_and(|most| moves_each(game) >= most)
            || self.conditions.max_king_plies.is_some_and(|most| game.counters().king_plies() >= most)
    }
}

fn moves_each(game: &Game) -> u32 {
    (game.moves().len() / 2) as u32
}

/// Whether each engine's last `count` scores, as the side to move would see them, pass the test. Some engines give no
/// score for a forced move, so moves without one are passed over.
fn agree(scores: &impl Scores, count: u32, passes: impl Fn(i32) -> bool) -> bool {
    [(0, -1), (1, 1)].into_iter().all(|(age, sign)| {
        let own = scores.clone().rev().skip(age).step_by(2).flatten();
        own.take(count as usize).take_while(|score| passes(score.saturating_mul(sign))).count() == count as usize
    })
}

#[cfg(test)]
mod tests {
    use damier_board::Side;

    use super::*;

    /// The ruling on a game with one ply for each score.
    fn judge(conditions: &Conditions, fen: &str, scores: &str) -> Option<Ruling> {
        let referee = Referee { conditions, adjudicator: None };
        let mut game = referee.new_game(fen.parse().unwrap());
        for _ in scores.split(' ') {
            game.play(game.position().legal_moves()[0]).unwrap();
        }
        referee.judge(&game, &scores.split(' ').map(|score| score.parse().ok()))
    }

    const START: &str = "W:W31-50:B1-20";

    #[test]
    fn a_win_needs_both_engines_to_agree_for_long_enough() {
        let conditions = Conditions { resign: Some(ResignRule { score: 300, moves: 2 }), ..Conditions::default() };
        let winner = |scores| judge(&conditions, START, scores).map(|ruling| ruling.outcome.winner().unwrap());
        assert_eq!(winner("300 -300 400 -400"), Some(Side::White));
        assert_eq!(winner("0 300 -400 400 -500"), Some(Side::Black));
        assert_eq!(winner("300 -300 ? -400 400 -400"), Some(Side::White));
        for undecided in ["300 -300 400", "300 -299 400 -400", "400 400 400 400", "400 ? 400 ?"] {
            assert_eq!(winner(undecided), None, "{undecided}");
        }
    }

    #[test]
    fn a_draw_waits_for_its_move_and_for_few_enough_pieces() {
        let ending = |most_pieces, scores| {
            let draw = Some(DrawRule { score: 5, moves: 1, after: 2, most_pieces });
            judge(&Conditions { draw, ..Conditions::default() }, START, scores).map(|ruling| ruling.ending)
        };
        assert_eq!([ending(None, "0 0 0"), ending(None, "0 0 0 -6"), ending(Some(10), "0 0 0 0")], [None; 3]);
        assert_eq!(ending(None, "90 90 5 -5"), Some(Termination::DrawByScore));
    }

    #[test]
    fn a_game_that_no_rule_would_end_has_a_move_limit() {
        let referee = Referee { conditions: &Conditions::default(), adjudicator: None };
        let mut game = referee.new_game(Position::from_fen("W:WK49,K50:BK1,K2", Variant::Frisian).unwrap());
        game.play_line(&"50-45 2-7 45-50 7-2 ".repeat(75)).unwrap();
        assert_eq!(referee.judge(&game, &[].into_iter()).map(|ruling| ruling.ending), Some(Termination::MoveLimit));
        game.undo();
        assert_eq!(referee.judge(&game, &[].into_iter()), None);
    }

    #[test]
    fn idle_kings_can_end_a_game() {
        let conditions = Conditions { max_king_plies: Some(2), ..Conditions::default() };
        let drawn = Some(Ruling { outcome: Outcome::Draw, ending: Termination::MoveLimit });
        assert_eq!(["?", "? ?"].map(|scores| judge(&conditions, "W:WK49,K50:BK1,K2", scores)), [None, drawn]);
    }
}
