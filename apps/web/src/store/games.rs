//! Saves and loads games.

use std::error::Error;

use damier_board::{Game, Rules, Setup};
use damier_play::scoring::Contest;
use rusqlite::{Connection, Params, Row, named_params};

use super::{Store, StoreError};
use crate::stored_game::{Daily, StoredGame, side_name, side_named};
use crate::visitor::Fingerprint;

impl Store {
    pub async fn game(&self, owner: Fingerprint, id: String) -> Result<Option<StoredGame>, StoreError> {
        let query = "SELECT * FROM games WHERE id = ? AND player = ?";
        self.games.call(move |connection| Ok(find(connection, query, (id, owner))?.pop())).await
    }

    /// The visitor's newest daily game, or newest casual game.
    pub async fn latest_game(&self, owner: Fingerprint, daily: bool) -> Result<Option<StoredGame>, StoreError> {
        let query = "SELECT * FROM games WHERE player = ? AND daily = ? ORDER BY number DESC LIMIT 1";
        self.games.call(move |connection| Ok(find(connection, query, (owner, daily))?.pop())).await
    }

    /// The visitor's last seven ranked games.
    pub async fn latest_ranked_games(&self, owner: Fingerprint) -> Result<Vec<StoredGame>, StoreError> {
        let query = "SELECT * FROM games WHERE player = ? AND ranked ORDER BY day DESC LIMIT 7";
        self.games.call(move |connection| find(connection, query, [owner])).await
    }

    /// The visitor's games that began before the one with this id, the newest first.
    pub async fn games_before(
        &self,
        owner: Fingerprint,
        id: Option<String>,
        only_daily: bool,
        limit: usize,
    ) -> Result<Vec<StoredGame>, StoreError> {
        let query = "SELECT * FROM games WHERE player = ?1 AND daily >= ?2
            AND (?3 IS NULL OR number < (SELECT number FROM games WHERE id = ?3)) ORDER BY number DESC LIMIT ?4";
        self.games.call(move |connection| find(connection, query, (owner, only_daily, id, limit as u32))).await
    }

    /// A number that grows with each new game of the visitor's, and with each change to one.
    pub async fn changes(&self, owner: Fingerprint) -> Result<i64, StoreError> {
        let query = "SELECT ifnull(sum(revision + 1), 0) FROM games WHERE player = ?";
        self.games.call(move |connection| Ok(connection.query_row(query, [owner], |row| row.get(0))?)).await
    }

    /// Writes a new game or its next revision, together with the score if that ends a ranked game.
    pub async fn save(&self, record: StoredGame) -> Result<StoredGame, StoreError> {
        let save = move |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            write(&transaction, &record)?;
            if let (Some(Daily { nickname, ranked: true }), Some(ending)) = (&record.daily, record.contest.ending()) {
                let insert = "INSERT INTO scores (day, player, nickname, points) VALUES (?, ?, ?, ?)";
                transaction.execute(insert, (record.day, record.owner, nickname, ending.points))?;
            }
            transaction.commit()?;
            Ok(record)
        };
        self.games.call(save).await
    }
}

fn write(connection: &Connection, record: &StoredGame) -> Result<(), StoreError> {
    let mut upsert = connection.prepare_cached(
        "INSERT INTO games
         (id, player, revision, level, side, seed, day, daily, ranked, nickname,
          variant, long_diagonal, draw_rules, fen, moves, resigned) VALUES
         (:id, :player, :revision, :level, :side, :seed, :day, :daily, :ranked, :nickname,
          :variant, :long_diagonal, :draw_rules, :fen, :moves, :resigned)
         ON CONFLICT (id) DO UPDATE SET revision = :revision, moves = :moves, resigned = :resigned
         WHERE revision = :revision - 1",
    )?;
    let written = upsert.execute(named_params! {
        ":id": record.id,
        ":player": record.owner,
        ":revision": record.revision,
        ":level": record.level.name(),
        ":side": side_name(record.contest.player()),
        ":seed": record.seed as i64,
        ":day": record.day,
        ":daily": record.daily.is_some(),
        ":ranked": record.daily.as_ref().is_some_and(|daily| daily.ranked),
        ":nickname": record.daily.as_ref().map(|daily| &daily.nickname),
        ":variant": record.contest.game().variant().name(),
        ":long_diagonal": record.contest.game().rules().long_diagonal(),
        ":draw_rules": record.contest.game().rules().draw_rules().name(),
        ":fen": record.contest.game().setup().to_string(),
        ":moves": record.line(),
        ":resigned": record.contest.is_resigned(),
    })?;
    if written == 1 { Ok(()) } else { Err(StoreError::Conflict(record.id.clone())) }
}

fn find(connection: &Connection, query: &str, params: impl Params) -> Result<Vec<StoredGame>, StoreError> {
    let mut statement = connection.prepare_cached(query)?;
    let records = statement.query_and_then(params, |row| {
        let id = row.get("id")?;
        read(row).map_err(|cause| StoreError::Damaged { id, cause: cause.to_string() })
    });
    records?.collect()
}

fn read(row: &Row) -> Result<StoredGame, Box<dyn Error>> {
    let text = |column: &str| row.get::<_, String>(column);
    let side = side_named(&text("side")?).ok_or("its side is unknown")?;
    let rules =
        Rules::default().with_long_diagonal(row.get("long_diagonal")?).with_draw_rules(text("draw_rules")?.parse()?);
    let mut game = Game::from_setup(Setup::from_fen(&text("fen")?, text("variant")?.parse()?)?, rules);
    game.play_all(text("moves")?.split_whitespace())?;
    let mut contest = Contest::new(game, side);
    if row.get("resigned")? {
        contest.resign()?;
    }
    let daily =
        if row.get("daily")? { Some(Daily { nickname: text("nickname")?, ranked: row.get("ranked")? }) } else { None };
    Ok(StoredGame {
        id: text("id")?,
        owner: row.get("player")?,
        revision: row.get("revision")?,
        level: text("level")?.parse()?,
        seed: row.get::<_, i64>("seed")? as u64,
        day: row.get("day")?,
        daily,
        contest,
    })
}
