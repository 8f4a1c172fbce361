//! The explorer: the moves that were played from a position, and how they fared.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use damier_board::{Move, Position, Side};
use damier_pdn::GameResult;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::codec::{Replay, Step};
use crate::facts::result_of;
use crate::heading::as_text;
use crate::search::{Collector, FIRST_COLUMN};
use crate::{Collection, Error, Filter, Found, Heading};

const EXAMPLES: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exploration {
    #[serde(rename = "fen", serialize_with = "as_text")]
    pub position: Position,
    /// The games that reach the position, with those that end in it.
    pub games: u64,
    /// The most played first.
    pub moves: Vec<Continuation>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Continuation {
    #[serde(rename = "hub", serialize_with = "as_text")]
    pub mv: Move,
    pub pdn: String,
    pub games: u64,
    /// For the side that plays the move. A game with no result counts in none of the three.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// That side's share of the points, from 0 to 1.
    pub score: Option<f64>,
    /// The mean rating of those who played the move.
    pub rating: Option<u32>,
    pub last_year: Option<u32>,
    /// The latest games.
    pub examples: Vec<Heading>,
}

/// What the explorer needs to know of one game.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub id: u64,
    pub date: u32,
    pub result: u32,
    pub ratings: [u32; 2],
}

/// The games of one move. The index stores it as JSON, so its fields keep their names.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    #[serde(rename = "n")]
    games: u64,
    #[serde(rename = "r")]
    results: [u64; 3],
    /// The sum of the mover's ratings, and their number.
    #[serde(rename = "e")]
    ratings: [u64; 2],
    /// The date, id and ply of the latest games, the latest first.
    #[serde(rename = "x")]
    examples: Vec<(u32, u64, u32)>,
}

/// The tally of each move, and under `None` that of the games that end.
pub type Tallies = BTreeMap<Option<Step>, Tally>;

impl Tally {
    pub fn add(&mut self, game: &Sighting, mover: Side, ply: u32) {
        self.games += 1;
        match result_of(game.result) {
            GameResult::Win(side) => self.results[if side == mover { 0 } else { 2 }] += 1,
            GameResult::Draw => self.results[1] += 1,
            GameResult::BothLose => self.results[2] += 1,
            GameResult::Unknown => {}
        }
        let rating = u64::from(game.ratings[mover as usize]);
        self.ratings = [self.ratings[0] + rating, self.ratings[1] + u64::from(rating > 0)];
        self.add_example((game.date, game.id, ply));
    }

    fn add_example(&mut self, example: (u32, u64, u32)) {
        let place = self.examples.partition_point(|&later| later > example);
        if place < EXAMPLES {
            self.examples.insert(place, example);
            self.examples.truncate(EXAMPLES);
        }
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        let sums = self.results.iter_mut().chain(&mut self.ratings);
        sums.zip(other.results.into_iter().chain(other.ratings)).for_each(|(sum, more)| *sum += more);
        other.examples.into_iter().for_each(|example| self.add_example(example));
    }
}

struct Explorer {
    board: Board,
    /// Whether the filter lets every game of the variant pass, so that the index's summaries hold.
    takes_all: bool,
    tallies: Tallies,
}

impl Explorer {
    fn merge(&mut self, tallies: impl IntoIterator<Item = (Option<Step>, Tally)>) {
        tallies.into_iter().for_each(|(step, tally)| self.tallies.entry(step).or_default().merge(tally));
    }
}

impl Collector for Explorer {
    fn columns(&self) -> &'static str {
        "date, result, white_rating, black_rating"
    }

    fn fresh(&self) -> Self {
        Self { tallies: Tallies::new(), ..*self }
    }

    fn add(&mut self, id: u64, at: &Replay, row: &Row) -> rusqlite::Result<()> {
        let column = |index| row.get(FIRST_COLUMN + index);
        let game = Sighting { id, date: column(0)?, result: column(1)?, ratings: [column(2)?, column(3)?] };
        let step = at.next_step().map(|step| if at.board == self.board { step } else { step.reversed() });
        self.tallies.entry(step).or_default().add(&game, at.board.turn, at.ply);
        Ok(())
    }

    fn add_summary(&mut self, summary: &str) -> bool {
        let tallies = self.takes_all.then(|| serde_json::from_str::<Vec<_>>(summary).ok()).flatten();
        tallies.map(|tallies| self.merge(tallies)).is_some()
    }
}

impl Collection {
    /// Explores the filter's position, or else the initial one. The variant is the normal game unless the filter names
    /// another.
    pub fn explore(&self, filter: &Filter) -> Result<Exploration, Error> {
        let variant = filter.variant.or(filter.position.map(|position| position.variant())).unwrap_or_default();
        // Games are found by their pieces alone, so a Frisian king's count must not bar a move here.
        let position = filter.position.unwrap_or(variant.start()).with_variant(variant);
        let plain = Filter { variant: Some(variant), position: Some(position), ..Filter::default() };
        let filter = Filter { variant: plain.variant, position: plain.position, ..filter.clone() };
        let mut all = Explorer { board: Board::of(&position), takes_all: filter == plain, tallies: Tallies::new() };
        self.reading(|| {
            self.scan(&filter, all.fresh())?.into_iter().for_each(|explorer| all.merge(explorer.tallies));
            let (games, mut moves) = (all.tallies.values().map(|tally| tally.games).sum(), Vec::new());
            for (step, tally) in all.tallies {
                let Some(step) = step else { continue };
                let damaged = || Error::Damaged(tally.examples.first().map_or(0, |example| example.1));
                moves.push(self.continuation(&position, step.legal_in(&position).ok_or_else(damaged)?, &tally)?);
            }
            moves.sort_by_key(|it| Reverse(it.games));
            Ok(Exploration { position, games, moves })
        })
    }

    fn continuation(&self, position: &Position, mv: Move, tally: &Tally) -> Result<Continuation, Error> {
        let Tally { games, results: [wins, draws, losses], ratings: [sum, rated], ref examples } = *tally;
        let finished = wins + draws + losses;
        Ok(Continuation {
            mv,
            pdn: position.pdn_move(mv),
            games,
            wins,
            draws,
            losses,
            score: (finished > 0).then(|| (500.0 * (2 * wins + draws) as f64 / finished as f64).round() / 1000.0),
            rating: (sum + rated / 2).checked_div(rated).map(|mean| mean as u32),
            last_year: examples.first().map(|(date, ..)| date / 10_000).filter(|&year| year > 0),
            examples: examples.iter().map(|&(_, id, ply)| self.heading(Found { id, ply })).collect::<Result<_, _>>()?,
        })
    }
}
