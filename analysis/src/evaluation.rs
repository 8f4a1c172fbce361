//! A score with its meaning for players.

use std::fmt;

use damier_board::Position;
use damier_engine::Score;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::chances::{Chances, Model};

/// How a position stands for one side. It prints as `+0.35`, `win in 7` (moves) or `table loss`.
///
/// It serialises as `score` (in men), `text`, `win`, `draw`, `loss` and `expected`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evaluation {
    pub score: Score,
    pub chances: Chances,
}

impl Evaluation {
    pub const DRAW: Self = Self { score: Score::DRAW, chances: Chances::DRAW };

    /// For the side that has `score` in this position.
    pub fn new(score: Score, position: &Position) -> Self {
        Self { score, chances: Model::built_in().chances(score, position.occupied().count()) }
    }

    /// The same for the other side.
    pub fn reversed(self) -> Self {
        Self { score: -self.score, chances: Chances { win: self.chances.loss, loss: self.chances.win, ..self.chances } }
    }

    pub fn expected(self) -> f64 {
        self.chances.expected()
    }

    /// The winner's moves until the game ends, if the search has seen that far.
    pub fn moves_to_end(self) -> Option<u32> {
        self.score.plies_to_end().map(|plies| plies.div_ceil(2))
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = if self.score.is_win() { "win" } else { "loss" };
        f.pad(&match self.moves_to_end() {
            Some(0) => result.to_owned(),
            Some(moves) => format!("{result} in {moves}"),
            None if self.score.is_decisive() => format!("table {result}"),
            None if self.score == Score::DRAW => self.score.to_string(),
            None => format!("{:+}", self.score),
        })
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Chances { win, draw, loss } = self.chances;
        let mut fields = serializer.serialize_struct("Evaluation", 6)?;
        fields.serialize_field("score", &self.score.men())?;
        fields.serialize_field("text", &self.to_string())?;
        for (name, share) in [("win", win), ("draw", draw), ("loss", loss), ("expected", self.expected())] {
            fields.serialize_field(name, &((1000.0 * share).round() / 1000.0))?;
        }
        fields.end()
    }
}
