//! Decides when a game is over: by the rules, the tables, the engines' scores or its length.

use std::time::Duration;

use damier_board::{DrawRules, Game, Outcome, Position, Rules, Variant};
use serde::{Deserialize, Serialize};

use crate::record::Termination;
use crate::stored::{OptionalMicros, Text, is_default};

/// The default move limit, for each side, in variants that have no 25-move rule to end a game.
const DEFAULT_MAX_MOVES: u32 = 150;

/// A probe of the endgame tables: the result of best play under the draw rules, if the tables have the position.
pub type Adjudicator<'a> = dyn Fn(&Game) -> Option<Outcome> + Send + Sync + 'a;

/// The rules and the adjudication settings of a match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    #[serde(default, skip_serializing_if = "is_default", with = "Text")]
    pub variant: Variant,
    pub long_diagonal: bool,
    #[serde(default, skip_serializing_if = "is_default", with = "Text")]
    pub draw_rules: DrawRules,
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    /// A game is drawn after this many moves by each side.
    pub max_moves: Option<u32>,
    /// A game is drawn after this many plies in a row that are king moves with no capture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_king_plies: Option<u32>,
    /// The maximum number of pieces at which the [`Adjudicator`] ends a game.
    pub table_pieces: Option<u32>,
    #[serde(with = "OptionalMicros")]
    pub time_margin: Option<Duration>,
}

/// Adjudicates a win once both engines have seen a lead of `score` hundredths of a man for their last `moves` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResignRule {
    pub score: i32,
    pub moves: u32,
}

/// Adjudicates a draw, from move `after`, once both engines' last `moves` scores are all within `score` of zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawRule {
    pub score: i32,
    pub moves: u32,
    pub after: u32,
    /// The rule applies only to positions with at most this many pieces.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "most_pieces")]
    pub max_pieces: Option<u32>,
}

/// The engines' scores, one for each ply in order: in hundredths of a man for the side that played it, or none for a
/// move that was not searched.
pub trait Scores: DoubleEndedIterator<Item = Option<i32>> + Clone {}

impl<T: DoubleEndedIterator<Item = Option<i32>> + Clone> Scores for T {}

/// Decides when a game is over. It keeps no state, so it serves any number of games at once, and games with take-backs.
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

    /// The result and its reason if the game is over or can be adjudicated, and none while it goes on.
    pub fn judge(&self, game: &Game, scores: &impl Scores) -> Option<Ruling> {
        if let Some(end) = game.ending() {
            return Some(Ruling { outcome: end.outcome, ending: Termination::by_rule(end.reason) });
        }
        let ruling = |ending| move |outcome| Ruling { outcome, ending };
        (self.adjudicator.and_then(|tables| tables(game)).map(ruling(Termination::Tables)))
            .or_else(|| self.win_by_scores(game, scores).map(ruling(Termination::WinByScore)))
            .or_else(|| self.is_drawn(game, scores).then_some(Outcome::Draw).map(ruling(Termination::DrawByScore)))
            .or_else(|| self.is_too_long(game).then_some(Outcome::Draw).map(ruling(Termination::MoveLimit)))
    }

    fn win_by_scores(&self, game: &Game, scores: &impl Scores) -> Option<Outcome> {
        let (rule, mover) = (self.conditions.resign?, game.position().turn());
        if both_agree(scores, rule.moves, |score| score >= rule.score) {
            return Some(Outcome::Win(mover));
        }
        both_agree(scores, rule.moves, |score| score <= -rule.score).then_some(Outcome::Win(mover.opponent()))
    }

    fn is_drawn(&self, game: &Game, scores: &impl Scores) -> bool {
        self.conditions.draw.filter(|_| game.variant().has_draws()).is_some_and(|rule| {
            full_moves(game) >= rule.after
                && rule.max_pieces.is_none_or(|max| game.position().occupied().count() <= max)
                && both_agree(scores, rule.moves, |score| (-rule.score..=rule.score).contains(&score))
        })
    }

    fn is_too_long(&self, game: &Game) -> bool {
        let needs_limit = game.variant().has_draws() && !game.variant().has_fmjd_counts();
        let max_moves = self.conditions.max_moves.or(needs_limit.then_some(DEFAULT_MAX_MOVES));
        max_moves.is_some_and(|max| full_moves(game) >= max)
            || self.conditions.max_king_plies.is_some_and(|max| game.counters().king_plies() >= max)
    }
}

fn full_moves(game: &Game) -> u32 {
    (game.moves().len() / 2) as u32
}

/// Whether each engine's last `count` scores, from the point of view of the side to move, pass the test. Some engines
/// give no score for a forced move, so moves without one are skipped.
fn both_agree(scores: &impl Scores, count: u32, passes: impl Fn(i32) -> bool) -> bool {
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
        let ending = |max_pieces, scores| {
            let draw = Some(DrawRule { score: 5, moves: 1, after: 2, max_pieces });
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
