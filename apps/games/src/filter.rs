//! What a search asks for.

use std::fmt::Display;
use std::str::FromStr;

use damier_board::{Position, Variant};
use damier_pdn::{Date, GameResult};

use crate::facts::date_number;
use crate::{Ambiguity, Collection, Error, Material, Pattern};

/// The conditions that a game must all meet. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Someone who has either colour. See [`Collection::players`] for the names that fit.
    pub player: Option<String>,
    pub white: Option<String>,
    pub black: Option<String>,
    /// Someone who plays against the `player`, `white` or `black` that is given.
    pub opponent: Option<String>,
    /// Words that the event's name contains.
    pub event: Option<String>,
    pub since: Option<Period>,
    pub until: Option<Period>,
    pub result: Option<WantedResult>,
    /// Bounds on the rating of both players.
    pub min_rating: Option<u32>,
    pub max_rating: Option<u32>,
    /// Bounds on the game's length, in moves of both sides.
    pub min_moves: Option<u32>,
    pub max_moves: Option<u32>,
    pub variant: Option<Variant>,
    /// A position of the main line: its pieces and its side to move.
    pub position: Option<Position>,
    pub pattern: Option<Pattern>,
    pub material: Option<Material>,
    /// Whether the position, the pattern and the material may also come with the colours reversed.
    pub reversed: bool,
    /// Only games that a combination decided.
    pub shot: bool,
    /// Only games that came from one of these files, folders or archives.
    pub sources: Vec<String>,
}

/// A year, a month or a day. It parses from `2003`, `2003-05` or any date that a PDN tag may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period(pub(crate) u32);

impl FromStr for Period {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match Date::read(text) {
            (date @ Date { year: Some(_), .. }, true) => Ok(Self(date_number(date))),
            _ => Err(Error::Unreadable(format!("\"{text}\" is not a date such as 2003, 2003-05 or 2003-05-17"))),
        }
    }
}

/// It parses from a result such as `2-0` or `draw`, or from `win` or `loss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WantedResult {
    Exactly(GameResult),
    /// For the `player`, `white` or `black` of the filter.
    Win,
    Loss,
}

impl FromStr for WantedResult {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = GameResult::parse(text).filter(|&result| result != GameResult::Unknown || text.trim() == "*");
        match text.trim().to_lowercase().as_str() {
            "win" => Ok(Self::Win),
            "loss" => Ok(Self::Loss),
            _ => known.map(Self::Exactly).ok_or_else(|| {
                Error::Unreadable(format!(
                    "\"{text}\" is not a result: write 2-0, 1-1, 0-2 or *, or a player's win or loss"
                ))
            }),
        }
    }
}

impl Filter {
    /// The names of players that are given.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.player, &self.white, &self.black, &self.opponent].into_iter().flatten()
    }

    /// A filter from names and values as text. The names are those of the command's flags, with `_` for `-`. An empty
    /// value sets nothing.
    pub fn from_pairs<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        fn refusal(name: &str, cause: impl Display) -> Error {
            Error::BadFilter { name: name.to_owned(), cause: cause.to_string() }
        }
        fn read<T: FromStr<Err: Display>>(name: &str, value: &str) -> Result<Option<T>, Error> {
            value.trim().parse().map(Some).map_err(|cause| refusal(name, cause))
        }
        let (mut filter, mut fen) = (Self::default(), None);
        for (name, value) in pairs.into_iter().filter(|(_, value)| !value.trim().is_empty()) {
            match name {
                "player" => filter.player = read(name, value)?,
                "white" => filter.white = read(name, value)?,
                "black" => filter.black = read(name, value)?,
                "opponent" => filter.opponent = read(name, value)?,
                "event" => filter.event = read(name, value)?,
                "since" => filter.since = read(name, value)?,
                "until" => filter.until = read(name, value)?,
                "result" => filter.result = read(name, value)?,
                "min_rating" => filter.min_rating = read(name, value)?,
                "max_rating" => filter.max_rating = read(name, value)?,
                "min_moves" => filter.min_moves = read(name, value)?,
                "max_moves" => filter.max_moves = read(name, value)?,
                "variant" => filter.variant = read(name, value)?,
                "fen" => fen = Some(value),
                "pattern" => filter.pattern = read(name, value)?,
                "material" => filter.material = read(name, value)?,
                "reversed" => filter.reversed = read(name, value)? == Some(true),
                "shot" => filter.shot = read(name, value)? == Some(true),
                "source" => filter.sources.push(value.to_owned()),
                _ => return Err(refusal(name, "there is no such filter")),
            }
        }
        let position = fen.map(|fen| Position::from_fen(fen, filter.variant.unwrap_or_default())).transpose();
        Ok(Self { position: position.map_err(|cause| refusal("fen", cause))?, ..filter })
    }
}

impl Collection {
    /// The filter's names that fit several players. A search takes the games of them all.
    pub fn ambiguities(&self, filter: &Filter) -> Result<Vec<Ambiguity>, Error> {
        let mut found = Vec::new();
        for name in filter.names() {
            let players = self.players(name)?;
            found.extend((players.len() > 1).then(|| Ambiguity { name: name.clone(), players }));
        }
        Ok(found)
    }
}
