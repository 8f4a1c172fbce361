//! A player's results in some of their games.

use std::ops::Add;

use damier_pdn::GameResult;

use super::PlayerGame;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// These include the games that have no result.
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

impl Tally {
    /// A score from fewer results than this says little.
    pub const FEW: usize = 10;

    pub fn count(&mut self, game: &PlayerGame) {
        self.games += 1;
        match game.result {
            GameResult::Win(side) if side == game.side => self.wins += 1,
            GameResult::Win(_) | GameResult::BothLose => self.losses += 1,
            GameResult::Draw => self.draws += 1,
            GameResult::Unknown => {}
        }
    }

    pub fn finished(self) -> usize {
        self.wins + self.draws + self.losses
    }

    /// The player's share of the points, from 0 to 1.
    pub fn score(self) -> Option<f64> {
        (self.finished() > 0).then(|| (2 * self.wins + self.draws) as f64 / (2 * self.finished()) as f64)
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        }
    }
}

impl<'a> FromIterator<&'a PlayerGame> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a PlayerGame>>(games: I) -> Self {
        let mut tally = Self::default();
        games.into_iter().for_each(|game| tally.count(game));
        tally
    }
}
