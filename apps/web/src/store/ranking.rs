//! The ranking of one day's scores in the daily game.

use chrono::NaiveDate;
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;

use super::{Store, StoreError};
use crate::limits::RANKING_ROWS;
use crate::visitor::Fingerprint;

#[derive(Serialize)]
pub struct Ranking {
    day: NaiveDate,
    players: u32,
    rows: Vec<RankingRow>,
    own: Option<RankingRow>,
    /// The nearest days on either side that have a score.
    earlier: Option<NaiveDate>,
    later: Option<NaiveDate>,
}

#[derive(Serialize)]
struct RankingRow {
    /// One more than the number of better scores, so that ties share a place.
    place: u32,
    nickname: String,
    points: u32,
    own: bool,
}

impl Store {
    pub async fn ranking(&self, day: NaiveDate, owner: Fingerprint) -> Result<Ranking, StoreError> {
        let read = move |connection: &mut Connection| {
            let snapshot = connection.transaction()?;
            let nearest = |query| snapshot.query_row(query, [day], |row| row.get(0));
            Ok(Ranking {
                players: snapshot.query_row("SELECT count(*) FROM scores WHERE day = ?", [day], |row| row.get(0))?,
                rows: best_entries(&snapshot, day, owner)?,
                own: own_entry(&snapshot, day, owner)?,
                earlier: nearest("SELECT max(day) FROM scores WHERE day < ?")?,
                later: nearest("SELECT min(day) FROM scores WHERE day > ?")?,
                day,
            })
        };
        self.ranking.call(read).await
    }
}

fn best_entries(connection: &Connection, day: NaiveDate, owner: Fingerprint) -> rusqlite::Result<Vec<RankingRow>> {
    let mut select = connection.prepare_cached(
        "SELECT rank() OVER (ORDER BY points DESC), nickname, points, player = ?2
         FROM (SELECT * FROM scores WHERE day = ?1 ORDER BY points DESC, number LIMIT ?3)
         ORDER BY points DESC, number",
    )?;
    select.query_map((day, owner, RANKING_ROWS), entry)?.collect()
}

fn own_entry(connection: &Connection, day: NaiveDate, owner: Fingerprint) -> rusqlite::Result<Option<RankingRow>> {
    let mut select = connection.prepare_cached(
        "SELECT 1 + (SELECT count(*) FROM scores WHERE day = ?1 AND points > own.points), nickname, points, true
         FROM scores AS own WHERE day = ?1 AND player = ?2",
    )?;
    select.query_row((day, owner), entry).optional()
}

fn entry(row: &rusqlite::Row) -> rusqlite::Result<RankingRow> {
    Ok(RankingRow { place: row.get(0)?, nickname: row.get(1)?, points: row.get(2)?, own: row.get(3)? })
}
