//! A game's line in a list.

use damier_board::Variant;
use damier_pdn::{Date, GameResult};
use serde::{Serialize, Serializer};

use crate::facts::{date_of, result_of, variant_of};
use crate::{Collection, Error, Found};

/// A tag that is missing or unknown is an empty text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Heading {
    pub id: u64,
    pub white: String,
    pub black: String,
    pub event: String,
    pub site: String,
    pub round: String,
    #[serde(serialize_with = "as_text")]
    pub date: Date,
    #[serde(serialize_with = "as_text")]
    pub result: GameResult,
    pub white_rating: Option<u32>,
    pub black_rating: Option<u32>,
    #[serde(serialize_with = "as_text")]
    pub variant: Variant,
    pub plies: u32,
    /// The plies before the position that was looked for.
    pub ply: u32,
}

pub fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

impl Collection {
    pub fn heading(&self, Found { id, ply }: Found) -> Result<Heading, Error> {
        const TAGS: [&str; 5] = ["White", "Black", "Event", "Site", "Round"];
        let query = "SELECT tags, date, result, white_rating, black_rating, variant, plies FROM games WHERE id = ?";
        let mut select = self.connection.prepare_cached(query)?;
        let mut rows = select.query([id as i64])?;
        let row = rows.next()?.ok_or(Error::NoGame(id))?;
        let mut values = TAGS.map(|_| String::new());
        let keep = |name: &str, value: &str| {
            let known = TAGS.iter().position(|tag| tag.eq_ignore_ascii_case(name));
            if let Some(index) = known.filter(|&index| values[index].is_empty() && !matches!(value.trim(), "?" | "*")) {
                value.trim().clone_into(&mut values[index]);
            }
        };
        let tags = row.get_ref(0)?.as_blob().unwrap_or_default();
        self.words.borrow_mut().decode(&self.connection, tags, keep)?.ok_or(Error::Damaged(id))?;
        let [white, black, event, site, round] = values;
        let rating = |column: usize| row.get(column).map(|rating: u32| (rating > 0).then_some(rating));
        let (date, result, variant) = (date_of(row.get(1)?), result_of(row.get(2)?), variant_of(row.get(5)?));
        let (white_rating, black_rating, plies) = (rating(3)?, rating(4)?, row.get(6)?);
        Ok(Heading {
            id,
            white,
            black,
            event,
            site,
            round,
            date,
            result,
            white_rating,
            black_rating,
            variant,
            plies,
            ply,
        })
    }

    /// The source that a game first came from, and its number there.
    pub fn origin(&self, id: u64) -> Result<(String, u64), Error> {
        let query = "SELECT name, number FROM games JOIN sources ON sources.id = source WHERE games.id = ?";
        let (name, number): (String, i64) = self.connection.query_row(query, [id as i64], |row| row.try_into())?;
        Ok((name, number as u64))
    }

    /// Runs many reads on one snapshot of the file, which is much quicker than locking it for each.
    pub fn reading<T, E: From<Error>>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let snapshot = self.connection.is_autocommit().then(|| self.connection.unchecked_transaction());
        let _snapshot = snapshot.transpose().map_err(Error::from)?;
        read()
    }
}
