//! The replies that the daily game has given, which no upgrade may change.

use chrono::NaiveDate;
use rusqlite::{Connection, OptionalExtension};

use super::{Store, StoreError};
use crate::record::Record;
use crate::visitor::{Fingerprint, fingerprint};

impl Store {
    /// The reply that was given on this game's day to this game's moves.
    pub async fn reply(&self, record: &Record) -> Result<Option<String>, StoreError> {
        let key = key(record);
        let find = move |connection: &mut Connection| {
            let mut select = connection.prepare_cached("SELECT reply FROM replies WHERE day = ? AND line = ?")?;
            Ok(select.query_row(key, |row| row.get(0)).optional()?)
        };
        self.games.call(find).await
    }

    /// Keeps `reply` unless another came first, and returns the one that stands.
    pub async fn settle_reply(&self, record: &Record, reply: String) -> Result<String, StoreError> {
        let (day, line) = key(record);
        let settle = move |connection: &mut Connection| {
            let upsert = "INSERT INTO replies VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET reply = reply RETURNING reply";
            let transaction = connection.transaction()?;
            let reply = transaction.prepare_cached(upsert)?.query_row((day, line, reply), |row| row.get(0))?;
            transaction.commit()?;
            Ok(reply)
        };
        self.games.call(settle).await
    }
}

fn key(record: &Record) -> (NaiveDate, Fingerprint) {
    (record.day, fingerprint(record.line().as_bytes()))
}
