//! What the engine thinks of each move of a game.

mod reviewer;

use std::fmt;

use damier_board::{Position, Side};
use damier_protocol::pdn::MoveNumber;
use serde::Serialize;

use crate::{Evaluation, Shot, WrittenMove, as_text};
pub use reviewer::{Cancelled, Effort, Reviewer};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    pub moves: Vec<MoveReview>,
    pub white: PlayerSummary,
    pub black: PlayerSummary,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoveReview {
    /// `12.` or `12...`.
    #[serde(serialize_with = "as_text")]
    pub number: MoveNumber,
    /// The position in which the move was played.
    #[serde(rename = "fen", serialize_with = "as_text")]
    pub position: Position,
    pub played: WrittenMove,
    /// Whether it was the only legal move.
    pub forced: bool,
    /// White's standing with the best move, and with the move played.
    pub before: Evaluation,
    pub after: Evaluation,
    /// What the move cost its player in expected result, from 0 to 1.
    pub cost: f64,
    pub judgement: Option<Judgement>,
    /// Best play from the position. It is never empty, and may begin with the move played.
    pub best: Vec<WrittenMove>,
    /// For a move with a judgement: the shot that it missed, and the one that it allows.
    pub missed_shot: Option<Shot>,
    pub allowed_shot: Option<Shot>,
    /// For a move with a judgement: best play after it.
    pub refutation: Vec<WrittenMove>,
}

/// It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PlayerSummary {
    /// In percent, with one decimal. There is none for a player who never had a choice.
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub missed_shots: usize,
}

impl Review {
    /// The review of these moves in a row.
    pub fn new(moves: Vec<MoveReview>) -> Self {
        let [white, black] = Side::BOTH.map(|side| PlayerSummary::of(&moves, side));
        Self { moves, white, black }
    }

    pub fn player(&self, side: Side) -> &PlayerSummary {
        if side == Side::White { &self.white } else { &self.black }
    }
}

impl MoveReview {
    /// The judgement in words: `Blunder. 21-17 was best. Missed shot: it gives 2 and takes 3.`
    pub fn verdict(&self) -> Option<String> {
        let mut sentences = vec![format!("{}. {} was best.", self.judgement?, self.best.first()?.pdn)];
        sentences.extend(self.missed_shot.map(|shot| format!("Missed shot: it {shot}.")));
        let allowed = self.allowed_shot.zip(self.refutation.first());
        sentences.extend(allowed.map(|(shot, reply)| format!("Now {} {shot}.", reply.pdn)));
        Some(sentences.join(" "))
    }
}

impl Judgement {
    /// The judgement of a move that costs so much in expected result.
    pub fn of(cost: f64) -> Option<Self> {
        [Self::Blunder, Self::Mistake, Self::Inaccuracy].into_iter().find(|judgement| cost >= judgement.least_cost())
    }

    pub const fn mark(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }

    const fn least_cost(self) -> f64 {
        match self {
            Self::Inaccuracy => 0.07,
            Self::Mistake => 0.14,
            Self::Blunder => 0.28,
        }
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Inaccuracy => "Inaccuracy",
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
        })
    }
}

impl PlayerSummary {
    fn of(moves: &[MoveReview], side: Side) -> Self {
        // A mean cost of 0.01 is 90%, and one of 0.07 is 50%.
        const DECAY: f64 = 10.0;
        let choices = || moves.iter().filter(|reviewed| reviewed.position.turn() == side && !reviewed.forced);
        let count = |judgement| choices().filter(|reviewed| reviewed.judgement == Some(judgement)).count();
        let mean_cost = choices().map(|reviewed| reviewed.cost).sum::<f64>() / choices().count().max(1) as f64;
        Self {
            accuracy: choices().next().map(|_| (1000.0 * (-DECAY * mean_cost).exp()).round() / 10.0),
            inaccuracies: count(Judgement::Inaccuracy),
            mistakes: count(Judgement::Mistake),
            blunders: count(Judgement::Blunder),
            missed_shots: choices().filter(|reviewed| reviewed.missed_shot.is_some()).count(),
        }
    }
}
