//! The daily game's ranking.

use axum::Json;
use axum::extract::{Path, State};

use super::{ApiResult, AppState};
use crate::error::ApiError;
use crate::store::Ranking;
use crate::visitor::Visitor;

pub async fn today(State(app): AppState, visitor: Visitor) -> ApiResult<Ranking> {
    Ok(Json(app.store.ranking((app.today)(), visitor.fingerprint()).await?))
}

pub async fn of_day(State(app): AppState, visitor: Visitor, Path(day): Path<String>) -> ApiResult<Ranking> {
    let day = day.parse().map_err(|_| ApiError::BadRequest("a day is written YYYY-MM-DD".to_owned()))?;
    Ok(Json(app.store.ranking(day, visitor.fingerprint()).await?))
}
