//! Games, saved and read back.

use std::error::Error;

use damier_board::Game;
use damier_play::scoring::Contest;
use rusqlite::{Connection, Params, Row, named_params};

use super::{Store, StoreError};
use crate::player::Fingerprint;
use crate::record::{Daily, Record, side_name, side_named};

impl Store {
    pub async fn game(&self, player: Fingerprint, id: String) -> Result<Option<Record>, StoreError> {
        let query = "SELECT * FROM games WHERE id = ? AND player = ?";
        self.games.call(move |connection| find(connection, query, (id, player))).await
    }

    /// The player's newest daily game, or newest other game.
    pub async fn latest_game(&self, player: Fingerprint, daily: bool) -> Result<Option<Record>, StoreError> {
        let query = "SELECT * FROM games WHERE player = ? AND daily = ? ORDER BY number DESC LIMIT 1";
        self.games.call(move |connection| find(connection, query, (player, daily))).await
    }

    /// Writes a new game or its next revision, together with the score if that ends a ranked game.
    pub async fn save(&self, record: Record) -> Result<Record, StoreError> {
        let save = move |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            write(&transaction, &record)?;
            if let (Some(Daily { nickname, ranked: true }), Some(ending)) = (&record.daily, record.contest.ending()) {
                let insert = "INSERT INTO scores (day, player, nickname, points) VALUES (?, ?, ?, ?)";
                transaction.execute(insert, (record.day.to_string(), record.player, nickname, ending.points))?;
            }
            transaction.commit()?;
            Ok(record)
        };
        self.games.call(save).await
    }
}

fn write(connection: &Connection, record: &Record) -> Result<(), StoreError> {
    let mut upsert = connection.prepare_cached(
        "INSERT INTO games (id, player, revision, level, side, seed, day, daily, ranked, nickname, fen, moves, resigned)
         VALUES (:id, :player, :revision, :level, :side, :seed, :day, :daily, :ranked, :nickname, :fen, :moves, :resigned)
         ON CONFLICT (id) DO UPDATE SET revision = :revision, moves = :moves, resigned = :resigned
         WHERE revision = :revision - 1",
    )?;
    let written = upsert.execute(named_params! {
        ":id": record.id,
        ":player": record.player,
        ":revision": record.revision,
        ":level": record.level.name(),
        ":side": side_name(record.contest.player()),
        ":seed": record.seed as i64,
        ":day": record.day.to_string(),
        ":daily": record.daily.is_some(),
        ":ranked": record.daily.as_ref().is_some_and(|daily| daily.ranked),
        ":nickname": record.daily.as_ref().map(|daily| &daily.nickname),
        ":fen": record.contest.game().start().to_string(),
        ":moves": record.line(),
        ":resigned": record.contest.is_resigned(),
    })?;
    if written == 1 { Ok(()) } else { Err(StoreError::Overtaken(record.id.clone())) }
}

fn find(connection: &Connection, query: &str, params: impl Params) -> Result<Option<Record>, StoreError> {
    let mut statement = connection.prepare_cached(query)?;
    let mut rows = statement.query(params)?;
    let Some(row) = rows.next()? else { return Ok(None) };
    let id = row.get("id")?;
    read(row).map(Some).map_err(|cause| StoreError::Damaged { id, cause: cause.to_string() })
}

fn read(row: &Row) -> Result<Record, Box<dyn Error>> {
    let text = |column: &str| row.get::<_, String>(column);
    let side = side_named(&text("side")?).ok_or("its side is unknown")?;
    let mut contest = Contest::new(Game::new(text("fen")?.parse()?), side);
    for mv in text("moves")?.split_whitespace() {
        contest.play_text(mv)?;
    }
    if row.get("resigned")? {
        contest.resign()?;
    }
    let daily =
        if row.get("daily")? { Some(Daily { nickname: text("nickname")?, ranked: row.get("ranked")? }) } else { None };
    Ok(Record {
        id: text("id")?,
        player: row.get("player")?,
        revision: row.get("revision")?,
        level: text("level")?.parse()?,
        seed: row.get::<_, i64>("seed")? as u64,
        day: text("day")?.parse()?,
        daily,
        contest,
    })
}
