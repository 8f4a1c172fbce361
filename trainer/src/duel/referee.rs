//! Ends games whose result is no longer in doubt.

use damier_board::{Game, Side};
use damier_engine::Score;
use damier_engine::endgame::{BUILT_IN_PIECES, Outcome, Tablebases};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Win(Side),
    Draw,
}

impl Ending {
    pub fn winner(self) -> Option<Side> {
        if let Self::Win(side) = self { Some(side) } else { None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Referee {
    /// A lead of this much, for [`Self::LEAD_SCORES`] scores in a row, is a win.
    winning_lead: i32,
    leader: Side,
    leading_for: u32,
    level_for: u32,
}

impl Referee {
    const LEAD_SCORES: u32 = 4;
    const LEVEL_SCORES: u32 = 10;
    const LEVEL_MARGIN: i32 = 3;
    /// With more pieces than this, a level game still has play in it.
    const LEVEL_PIECES: u32 = 10;
    const IDLE_KING_PLIES: u32 = 20;

    pub fn hasty() -> Self {
        Self { winning_lead: 220, leader: Side::White, leading_for: 0, level_for: 0 }
    }

    /// Waits for a proven win.
    pub fn patient() -> Self {
        Self { winning_lead: Score::MAX_EVALUATION.hundredths() + 1, ..Self::hasty() }
    }

    /// Takes note of a search's score in the game's current position.
    pub fn hear(&mut self, game: &Game, score: Score) {
        let (position, size) = (game.position(), score.hundredths().abs());
        let leader = if score > Score::DRAW { position.turn() } else { position.turn().opponent() };
        let run = if leader == self.leader { self.leading_for } else { 0 };
        self.leading_for = if size >= self.winning_lead { run + 1 } else { 0 };
        self.leader = leader;
        let is_level = size <= Self::LEVEL_MARGIN && position.occupied().count() <= Self::LEVEL_PIECES;
        self.level_for = if is_level { self.level_for + 1 } else { 0 };
    }

    pub fn ending(&self, game: &Game) -> Option<Ending> {
        let verdict = game.verdict();
        if verdict.is_over() {
            return Some(verdict.winner().map_or(Ending::Draw, Ending::Win));
        }
        if self.leading_for >= Self::LEAD_SCORES {
            return Some(Ending::Win(self.leader));
        }
        let is_idle = self.level_for >= Self::LEVEL_SCORES || game.counters().king_plies() >= Self::IDLE_KING_PLIES;
        is_idle.then_some(Ending::Draw)
    }
}

/// Endings that only the user's own tables know are played on, since the network has to judge them for other users.
pub(super) fn by_tables(game: &Game, tables: &Tablebases) -> Option<Ending> {
    let position = Some(game.position()).filter(|position| position.occupied().count() <= BUILT_IN_PIECES)?;
    Some(match tables.probe_with_rules(position, game.counters())? {
        Outcome::Win => Ending::Win(position.turn()),
        Outcome::Loss => Ending::Win(position.turn().opponent()),
        Outcome::Draw => Ending::Draw,
    })
}
