//! The routes that list and show games, and play in them.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use chrono::NaiveDate;
use damier_play::scoring::ContestError;
use serde::{Deserialize, Serialize};

use super::turn::{self, Change};
use super::{Answer, Body, Query, Revision};
use crate::app::App;
use crate::limits::LISTED_GAMES;
use crate::record::Record;
use crate::refusal::Refusal;
use crate::searchers::Lane;
use crate::view::{GameSummary, GameView, MoveView};
use crate::visitor::Visitor;

#[derive(Serialize)]
pub struct Me {
    today: NaiveDate,
    game: Option<GameView>,
    daily: Option<GameView>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Play {
    revision: u32,
    r#move: String,
}

pub async fn me(State(app): State<Arc<App>>, player: Visitor) -> Answer<Me> {
    app.live.settle(player).await;
    let game = app.store.latest_game(player.fingerprint(), false).await?.map(GameView::from);
    let daily = app.store.latest_game(player.fingerprint(), true).await?.map(GameView::from);
    Ok(Json(Me { today: (app.today)(), game, daily }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    /// For paging: the id of the last game on the previous page.
    before: Option<String>,
    #[serde(default)]
    daily: bool,
}

#[derive(Serialize)]
pub struct GameList {
    games: Vec<GameSummary>,
    more: bool,
}

pub async fn list(State(app): State<Arc<App>>, player: Visitor, Query(asked): Query<Selection>) -> Answer<GameList> {
    app.live.settle(player).await;
    let records = app.store.games_before(player.fingerprint(), asked.before, asked.daily, LISTED_GAMES + 1).await?;
    let games = records.iter().take(LISTED_GAMES).map(GameSummary::of).collect();
    Ok(Json(GameList { games, more: records.len() > LISTED_GAMES }))
}

pub async fn show(State(app): State<Arc<App>>, player: Visitor, Path(id): Path<String>) -> Answer<GameView> {
    app.live.settle(player).await;
    Ok(Json(load(&app, player, id).await?.into()))
}

pub async fn play(
    State(app): State<Arc<App>>,
    player: Visitor,
    Path(id): Path<String>,
    Body(asked): Body<Play>,
) -> Answer<GameView> {
    change(app, player, id, asked.revision, move |record| Ok(record.contest.play_text(&asked.r#move)?)).await
}

pub async fn take_back(
    State(app): State<Arc<App>>,
    player: Visitor,
    Path(id): Path<String>,
    Body(asked): Body<Revision>,
) -> Answer<GameView> {
    let take_back = |record: &mut Record| {
        check_casual(record)?;
        Ok(record.contest.take_back()?)
    };
    change(app, player, id, asked.revision, take_back).await
}

pub async fn resign(
    State(app): State<Arc<App>>,
    player: Visitor,
    Path(id): Path<String>,
    Body(asked): Body<Revision>,
) -> Answer<GameView> {
    change(app, player, id, asked.revision, |record| Ok(record.contest.resign()?)).await
}

pub async fn hint(
    State(app): State<Arc<App>>,
    player: Visitor,
    Path(id): Path<String>,
    Body(asked): Body<Revision>,
) -> Answer<MoveView> {
    let record = load_revision(&app, player, id, asked.revision).await?;
    check_casual(&record)?;
    record.contest.check_ongoing()?;
    app.check_no_ranked_game(player, record.contest.game()).await?;
    let _turn = app.live.take_turn(player).await?;
    let game = record.contest.game().clone();
    let hint = app.searchers.run(Lane::Deep, move |computer| damier_play::level::hint(computer, &game)).await?;
    Ok(Json(MoveView::of(record.contest.game().position(), hint.ok_or(ContestError::Over)?)))
}

/// Loads one of the visitor's games. Another visitor's game gives the same error as one that does not exist.
pub async fn load(app: &App, player: Visitor, id: String) -> Result<Record, Refusal> {
    app.store.game(player.fingerprint(), id).await?.ok_or(Refusal::NoSuchGame)
}

async fn load_revision(app: &App, player: Visitor, id: String, revision: u32) -> Result<Record, Refusal> {
    let record = load(app, player, id).await?;
    if record.revision == revision { Ok(record) } else { Err(Refusal::Stale(record.revision)) }
}

fn check_casual(record: &Record) -> Result<(), Refusal> {
    if record.daily.is_some() { Err(Refusal::NotInDaily) } else { Ok(()) }
}

async fn change(
    app: Arc<App>,
    player: Visitor,
    id: String,
    revision: u32,
    edit: impl FnOnce(&mut Record) -> Result<(), Refusal> + Send + 'static,
) -> Answer<GameView> {
    let saved = turn::take(Arc::clone(&app), player, async move {
        let mut record = load_revision(&app, player, id, revision).await?;
        edit(&mut record)?;
        record.revision += 1;
        Ok(Change::Save(record))
    });
    Ok(Json(saved.await?.into()))
}
