//! Finds the games that a filter lets pass, in a chosen order.

mod conditions;
mod scan;
mod targets;

use std::collections::HashMap;
use std::str::FromStr;

pub use conditions::list;
use rusqlite::Row;
pub use scan::{Collector, FIRST_COLUMN};

use crate::codec::Replay;
use crate::name::folded_words;
use crate::{Collection, Error, Filter};

/// A game, and the plies before what was looked for in it: the position, pattern, material or shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    pub id: u64,
    pub ply: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SortKey {
    /// The order in which the games were imported.
    #[default]
    Id,
    Date,
    White,
    Black,
    Event,
    Result,
    /// The sum of both players' ratings.
    Rating,
    Length,
}

/// It parses from a key such as `date`, with `-` before it for the descending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub key: SortKey,
    pub is_descending: bool,
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let key = match text.trim_start_matches('-') {
            "id" => SortKey::Id,
            "date" => SortKey::Date,
            "white" => SortKey::White,
            "black" => SortKey::Black,
            "event" => SortKey::Event,
            "result" => SortKey::Result,
            "rating" => SortKey::Rating,
            "length" => SortKey::Length,
            _ => {
                let keys = "id, date, white, black, event, result, rating or length";
                return Err(Error::Unreadable(format!(
                    "\"{text}\" is no order: write {keys}, with - before it to descend"
                )));
            }
        };
        Ok(Self { key, is_descending: text.starts_with('-') })
    }
}

struct Finder {
    key: SortKey,
    gives_shot: bool,
    /// Each game with the number that it is sorted by.
    found: Vec<(i64, Found)>,
}

impl Collector for Finder {
    fn columns(&self) -> &'static str {
        match self.key {
            SortKey::Id => "shot, id",
            SortKey::Date => "shot, date",
            SortKey::White => "shot, ifnull(white, 0)",
            SortKey::Black => "shot, ifnull(black, 0)",
            SortKey::Event => "shot, ifnull(event, 0)",
            SortKey::Result => "shot, result",
            SortKey::Rating => "shot, white_rating + black_rating",
            SortKey::Length => "shot, plies",
        }
    }

    fn fresh(&self) -> Self {
        Self { found: Vec::new(), ..*self }
    }

    fn add(&mut self, id: u64, at: &Replay, row: &Row) -> rusqlite::Result<()> {
        let ply = if self.gives_shot { row.get(FIRST_COLUMN)? } else { at.ply };
        self.found.push((row.get(FIRST_COLUMN + 1)?, Found { id, ply }));
        Ok(())
    }
}

impl Collection {
    pub fn find(&self, filter: &Filter, order: Order) -> Result<Vec<Found>, Error> {
        let gives_shot = filter.shot && targets::Targets::of(filter).is_empty();
        let finders = self.reading(|| self.scan(filter, Finder { key: order.key, gives_shot, found: Vec::new() }))?;
        let mut found: Vec<_> = finders.into_iter().flat_map(|finder| finder.found).collect();
        let names = match order.key {
            SortKey::White | SortKey::Black => Some("SELECT id, name FROM players"),
            SortKey::Event => Some("SELECT id, key FROM events"),
            _ => None,
        };
        if let Some(query) = names {
            let ranks = self.alphabetical_ranks(query)?;
            for (id, _) in &mut found {
                *id = ranks.get(id).copied().unwrap_or(i64::MAX);
            }
        }
        self.check_deadline()?;
        // Each thread's games come in long sorted runs, which this sort is quick on.
        found.sort_by_key(|&(key, found)| (key, found.id));
        if order.is_descending {
            found.reverse();
        }
        Ok(found.into_iter().map(|(_, found)| found).collect())
    }

    fn alphabetical_ranks(&self, query: &str) -> Result<HashMap<i64, i64>, Error> {
        let mut select = self.connection.prepare(query)?;
        let names = select.query_map([], |row| Ok((folded_words(&row.get::<_, String>(1)?), row.get(0)?)))?;
        let mut names: Vec<(_, i64)> = names.collect::<Result<_, _>>()?;
        names.sort_unstable();
        Ok(names.into_iter().map(|(_, id)| id).zip(0..).collect())
    }
}
