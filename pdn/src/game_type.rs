//! Reads a game's variant from its `GameType` and `Variant` tags.

use damier_board::Variant;

use crate::Cause;
use crate::problem::excerpt;

/// The `GameType` of international draughts, which programs also write for variants with no standard number.
const INTERNATIONAL: u32 = 20;
/// The `GameType` of Frisian, our only variant whose results the standard writes as in chess (`1-0`).
pub const FRISIAN: u32 = 40;

pub fn number_of(variant: Variant) -> u32 {
    variant.game_type().unwrap_or(INTERNATIONAL)
}

/// `assumed` is used where the tags do not decide. An unknown `Variant` is ignored, since it may name an opening.
pub fn read_variant(game_type: Option<&str>, variant: Option<&str>, assumed: Variant) -> Result<Variant, Cause> {
    let named = variant.and_then(|name| name.parse::<Variant>().ok());
    let Some(game_type) = game_type else { return Ok(named.unwrap_or(assumed)) };
    let word = game_type.split(',').next().unwrap_or_default().trim();
    let number = word.parse().ok();
    let typed = number.map_or_else(|| word.parse().ok(), Variant::from_game_type);
    let typed =
        typed.ok_or_else(|| Cause::Variant(format!("GameType {} is {}", excerpt(game_type), other_game(word))))?;
    let shares_number = |other: Variant| match number {
        Some(INTERNATIONAL) => number_of(other.plays_like()) != FRISIAN,
        Some(FRISIAN) => number_of(other.plays_like()) == FRISIAN,
        _ => false,
    };
    match named {
        Some(named) if named.plays_like() == typed.plays_like() || number == Some(INTERNATIONAL) => Ok(named),
        Some(named) => Err(Cause::TwoVariants(typed, named)),
        None => Ok(if shares_number(assumed) { assumed } else { typed }),
    }
}

fn other_game(number: &str) -> &'static str {
    match number {
        "0" => "chess",
        "21" => "English draughts",
        "22" => "Italian draughts",
        "23" => "American pool checkers",
        "24" => "Spanish draughts",
        "25" => "Russian draughts",
        "26" => "Brazilian draughts",
        "27" => "Canadian draughts",
        "28" => "Portuguese draughts",
        "29" => "Czech draughts",
        "30" => "Turkish draughts",
        "31" => "Thai draughts",
        "41" => "Spantsiretti",
        _ => "another variant",
    }
}
