//! Preparation against one player: what they open with, how that scores, and where they go wrong.

mod mistakes;
mod repertoire;
mod tally;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use damier_board::{Move, Side, Variant};
use damier_pdn::{GameResult, Record};
pub use mistakes::{Choice, Mistake};
pub use repertoire::{Branch, WeakLine};
pub use tally::Tally;

use crate::{MoveReview, known_tag};

/// The plies of each game in which mistakes are looked for.
pub const OPENING_PLIES: usize = 30;

/// What a preparation keeps of one game.
pub struct PlayerGame {
    pub id: u64,
    pub side: Side,
    pub opponent: String,
    pub event: String,
    pub year: Option<u32>,
    pub result: GameResult,
    /// The first moves, or none if the game does not begin from the initial position.
    pub opening: Vec<Move>,
}

impl PlayerGame {
    pub fn new(id: u64, side: Side, opponent: String, record: &Record) -> Self {
        let game = record.game();
        let is_whole = *game.start() == game.variant().start();
        Self {
            id,
            side,
            opponent,
            event: known_tag(record, "Event").unwrap_or_default().to_owned(),
            year: record.date().year,
            result: record.outcome(),
            opening: game.moves().iter().copied().take(if is_whole { OPENING_PLIES } else { 0 }).collect(),
        }
    }
}

/// A game by its index among the player's, and the plies before the position in question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub game: usize,
    pub ply: usize,
}

pub struct Preparation {
    pub player: String,
    pub variant: Variant,
    /// The latest first.
    pub games: Vec<PlayerGame>,
    /// The player's games that are not among `games`.
    pub left_out: usize,
    /// How many different early moves the player has chosen, and how many of them the engine has judged.
    pub choices: usize,
    pub judged: usize,
    mistakes: Vec<Mistake>,
}

impl Preparation {
    /// Also returns the choices to judge, the most repeated first and then the latest.
    pub fn new(player: String, variant: Variant, games: Vec<PlayerGame>, left_out: usize) -> (Self, Vec<Choice>) {
        let choices = mistakes::choices(variant, &games);
        (Self { player, variant, games, left_out, choices: choices.len(), judged: 0, mistakes: Vec::new() }, choices)
    }

    /// Takes the result of [`Choice::judge`].
    pub fn add_verdict(&mut self, choice: Choice, verdict: Option<MoveReview>) {
        self.judged += 1;
        self.mistakes.extend(verdict.map(|reviewed| Mistake { reviewed, occurrences: choice.occurrences }));
    }

    /// The player's mistakes with one colour: the most repeated first, and then the costliest.
    pub fn mistakes(&self, side: Side) -> Vec<&Mistake> {
        let mut found: Vec<_> = self.mistakes.iter().filter(|it| it.reviewed.position.turn() == side).collect();
        found.sort_by_key(|it| Reverse((it.occurrences.len(), (1000.0 * it.reviewed.cost) as u32)));
        found
    }

    pub fn games_with(&self, side: Side) -> Vec<usize> {
        (0..self.games.len()).filter(|&index| self.games[index].side == side).collect()
    }

    pub fn tally(&self, games: impl IntoIterator<Item = usize>) -> Tally {
        games.into_iter().map(|index| &self.games[index]).collect()
    }

    /// The results with one colour, for each value of `key` in ascending order.
    pub fn results_by<'a, K: Ord>(&'a self, side: Side, key: impl Fn(&'a PlayerGame) -> K) -> Vec<(K, Tally)> {
        let mut tallies = BTreeMap::<K, Tally>::new();
        for game in self.games.iter().filter(|game| game.side == side) {
            tallies.entry(key(game)).or_default().count(game);
        }
        tallies.into_iter().collect()
    }
}
