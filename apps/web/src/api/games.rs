//! The routes that list and show games, and play in them.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use chrono::NaiveDate;
use damier_play::scoring::ContestError;
use serde::{Deserialize, Serialize};

use super::update::{self, Change};
use super::{ApiResult, AppState, Body, Query, Revision};
use crate::app::App;
use crate::error::ApiError;
use crate::limits::LISTED_GAMES;
use crate::search_pool::Priority;
use crate::stored_game::StoredGame;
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
pub struct MoveRequest {
    revision: u32,
    r#move: String,
}

pub async fn me(State(app): AppState, visitor: Visitor) -> ApiResult<Me> {
    app.live.wait_until_idle(visitor).await;
    let game = app.store.latest_game(visitor.fingerprint(), false).await?.map(GameView::from);
    let daily = app.store.latest_game(visitor.fingerprint(), true).await?.map(GameView::from);
    Ok(Json(Me { today: (app.today)(), game, daily }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GamesQuery {
    /// For paging: the id of the last game on the previous page.
    before: Option<String>,
    #[serde(default)]
    daily: bool,
}

#[derive(Serialize)]
pub struct GamePage {
    games: Vec<GameSummary>,
    more: bool,
}

pub async fn list(State(app): AppState, visitor: Visitor, Query(query): Query<GamesQuery>) -> ApiResult<GamePage> {
    app.live.wait_until_idle(visitor).await;
    let records = app.store.games_before(visitor.fingerprint(), query.before, query.daily, LISTED_GAMES + 1).await?;
    let games = records.iter().take(LISTED_GAMES).map(GameSummary::of).collect();
    Ok(Json(GamePage { games, more: records.len() > LISTED_GAMES }))
}

pub async fn show(State(app): AppState, visitor: Visitor, Path(id): Path<String>) -> ApiResult<GameView> {
    app.live.wait_until_idle(visitor).await;
    Ok(Json(load(&app, visitor, id).await?.into()))
}

pub async fn play(
    State(app): AppState,
    visitor: Visitor,
    Path(id): Path<String>,
    Body(request): Body<MoveRequest>,
) -> ApiResult<GameView> {
    change(app, visitor, id, request.revision, move |record| Ok(record.contest.play_text(&request.r#move)?)).await
}

pub async fn take_back(
    State(app): AppState,
    visitor: Visitor,
    Path(id): Path<String>,
    Body(request): Body<Revision>,
) -> ApiResult<GameView> {
    let take_back = |record: &mut StoredGame| {
        check_casual(record)?;
        Ok(record.contest.take_back()?)
    };
    change(app, visitor, id, request.revision, take_back).await
}

pub async fn resign(
    State(app): AppState,
    visitor: Visitor,
    Path(id): Path<String>,
    Body(request): Body<Revision>,
) -> ApiResult<GameView> {
    change(app, visitor, id, request.revision, |record| Ok(record.contest.resign()?)).await
}

pub async fn hint(
    State(app): AppState,
    visitor: Visitor,
    Path(id): Path<String>,
    Body(request): Body<Revision>,
) -> ApiResult<MoveView> {
    let record = load_revision(&app, visitor, id, request.revision).await?;
    check_casual(&record)?;
    record.contest.check_ongoing()?;
    app.check_no_ranked_game(visitor, record.contest.game()).await?;
    let _guard = app.live.lock(visitor).await?;
    let game = record.contest.game().clone();
    let hint = app.search_pool.run(Priority::Deep, move |player| damier_play::level::hint(player, &game)).await?;
    Ok(Json(MoveView::of(record.contest.game().position(), hint.ok_or(ContestError::Over)?)))
}

/// Loads one of the visitor's games. Another visitor's game gives the same error as one that does not exist.
pub async fn load(app: &App, visitor: Visitor, id: String) -> Result<StoredGame, ApiError> {
    app.store.game(visitor.fingerprint(), id).await?.ok_or(ApiError::NoSuchGame)
}

async fn load_revision(app: &App, visitor: Visitor, id: String, revision: u32) -> Result<StoredGame, ApiError> {
    let record = load(app, visitor, id).await?;
    if record.revision == revision { Ok(record) } else { Err(ApiError::Stale(record.revision)) }
}

fn check_casual(record: &StoredGame) -> Result<(), ApiError> {
    if record.daily.is_some() { Err(ApiError::NotInDaily) } else { Ok(()) }
}

async fn change(
    app: Arc<App>,
    visitor: Visitor,
    id: String,
    revision: u32,
    edit: impl FnOnce(&mut StoredGame) -> Result<(), ApiError> + Send + 'static,
) -> ApiResult<GameView> {
    let saved = update::apply(Arc::clone(&app), visitor, async move {
        let mut record = load_revision(&app, visitor, id, revision).await?;
        edit(&mut record)?;
        record.revision += 1;
        Ok(Change::Save(record))
    });
    Ok(Json(saved.await?.into()))
}
