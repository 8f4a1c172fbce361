//! What analysis reads from a PDN record.

use damier_board::{Game, Rules, Side};
use damier_pdn::{GameResult, MoveNumber, Record};

use crate::search::continued;

/// The main line under these rules, with the number of its first move. Each set-up between moves begins another game.
pub fn games_of(record: &Record, rules: Rules) -> Vec<(MoveNumber, Game)> {
    let under_rules = |game: Game| continued(&Game::with_rules(*game.start(), rules), game.moves());
    record.numbered_stretches().into_iter().map(|(number, game)| (number, under_rules(game))).collect()
}

/// The value of a tag, unless it is empty or says that it is unknown.
pub fn known<'a>(record: &'a Record, tag: &str) -> Option<&'a str> {
    record.tag(tag).map(str::trim).filter(|value| !value.chars().all(|c| "?.-*".contains(c)))
}

pub fn winner(record: &Record) -> Option<Side> {
    if let GameResult::Win(side) = record.outcome() { Some(side) } else { None }
}
