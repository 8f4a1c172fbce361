//! What a game's tags say, in the numbers that are stored and searched.

use damier_board::{Side, Variant};
use damier_pdn::{Date, GameResult, Record};

/// The stored number of a variant is its place here, so a new one goes at the end.
const VARIANTS: [Variant; 6] =
    [Variant::Normal, Variant::Killer, Variant::Breakthrough, Variant::Losing, Variant::Frisian, Variant::Frysk];
/// Likewise for results.
const RESULTS: [GameResult; 5] = [
    GameResult::Unknown,
    GameResult::Win(Side::White),
    GameResult::Draw,
    GameResult::Win(Side::Black),
    GameResult::BothLose,
];

pub fn variant_number(variant: Variant) -> u32 {
    VARIANTS.iter().position(|&known| known == variant).expect("every variant is listed") as u32
}

#[inline]
pub fn variant_of(number: u32) -> Variant {
    VARIANTS.get(number as usize).copied().unwrap_or_default()
}

pub fn result_number(result: GameResult) -> u32 {
    RESULTS.iter().position(|&known| known == result).unwrap_or_default() as u32
}

pub fn result_of(number: u32) -> GameResult {
    RESULTS.get(number as usize).copied().unwrap_or(GameResult::Unknown)
}

/// A date as YYYYMMDD, with zeros from its first unknown part on.
pub fn date_number(Date { year, month, day }: Date) -> u32 {
    year.map_or(0, |year| year * 10_000 + month.map_or(0, |month| month * 100 + day.unwrap_or(0)))
}

pub fn date_of(number: u32) -> Date {
    let known = |part: u32| (part > 0).then_some(part);
    Date { year: known(number / 10_000), month: known(number / 100 % 100), day: known(number % 100) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    pub date: u32,
    pub result: u32,
    /// White's and Black's, or 0.
    pub ratings: [u32; 2],
    pub plies: u32,
    pub shot: Option<u32>,
}

impl Facts {
    pub fn of(record: &Record) -> Self {
        let rating = |tags: [&str; 2]| {
            tags.iter().find_map(|tag| record.tag(tag)?.trim().trim_end_matches('?').parse::<u16>().ok())
        };
        Self {
            date: date_number(record.date()),
            result: result_number(record.outcome()),
            ratings: [["WhiteRating", "WhiteElo"], ["BlackRating", "BlackElo"]]
                .map(|tags| rating(tags).unwrap_or(0).into()),
            plies: record.main.plies.len() as u32,
            shot: crate::shot::deciding_shot(record).map(|ply| ply as u32),
        }
    }
}
