//! The daily game's ranking.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};

use crate::app::App;
use crate::refusal::Refusal;
use crate::store::Ranking;
use crate::visitor::Visitor;

pub async fn today(State(app): State<Arc<App>>, player: Visitor) -> Result<Json<Ranking>, Refusal> {
    Ok(Json(app.store.ranking((app.today)(), player.fingerprint()).await?))
}

pub async fn of_day(
    State(app): State<Arc<App>>,
    player: Visitor,
    Path(day): Path<String>,
) -> Result<Json<Ranking>, Refusal> {
    let day = day.parse().map_err(|_| Refusal::BadRequest("a day is written YYYY-MM-DD".to_owned()))?;
    Ok(Json(app.store.ranking(day, player.fingerprint()).await?))
}
