//! The computer's replies in the daily game, stored so that everyone gets the same ones even across an upgrade.

use chrono::NaiveDate;
use rusqlite::{Connection, OptionalExtension};

use super::{Store, StoreError};
use crate::stored_game::StoredGame;
use crate::visitor::{Fingerprint, fingerprint};

impl Store {
    /// The stored reply to this game's moves on this game's day.
    pub async fn reply(&self, record: &StoredGame) -> Result<Option<String>, StoreError> {
        let key = key(record);
        let find = move |connection: &mut Connection| {
            let mut select = connection.prepare_cached("SELECT reply FROM replies WHERE day = ? AND line = ?")?;
            Ok(select.query_row(key, |row| row.get(0)).optional()?)
        };
        self.games.call(find).await
    }

    /// Stores `reply` unless another request stored one first, and returns the stored one.
    pub async fn store_reply(&self, record: &StoredGame, reply: String) -> Result<String, StoreError> {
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

fn key(record: &StoredGame) -> (NaiveDate, Fingerprint) {
    (record.day, fingerprint(record.line().as_bytes()))
}
