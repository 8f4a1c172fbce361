//! The JSON API, as `docs/web.md` describes it.

mod games;
mod paste;
mod pdn;
mod ranking;
mod review;
mod start;
mod turn;

use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use axum::routing::{get, post};
use axum::{Json, Router};
use damier_board::{Game, Position};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::refusal::Refusal;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/me", get(games::me))
        .route("/api/games", post(start::casual))
        .route("/api/daily", post(start::daily))
        .route("/api/games/{id}", get(games::show))
        .route("/api/games/{id}/move", post(games::play))
        .route("/api/games/{id}/take-back", post(games::take_back))
        .route("/api/games/{id}/resign", post(games::resign))
        .route("/api/games/{id}/hint", post(games::hint))
        .route("/api/games/{id}/pdn", get(pdn::download))
        .route("/api/ranking", get(ranking::today))
        .route("/api/ranking/{day}", get(ranking::of_day))
        .route("/api/read", post(paste::read))
        .route("/api/position", post(review::position))
        .route("/api/lines", post(review::lines))
        .route("/api/review", post(review::review))
}

/// A JSON body. Its content type is required, which keeps other sites' forms from sending one.
struct Body<T>(T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let read = Json::from_request(request, state).await;
        read.map(|Json(body)| Self(body)).map_err(|rejection| Refusal::BadRequest(rejection.body_text()))
    }
}

/// Reads the `fen` of a request, which is the initial position if it is left out.
fn set_up(fen: Option<&str>) -> Result<Game, Refusal> {
    let position = fen.map_or(Ok(Position::START), str::parse);
    position.map(Game::new).map_err(|cause| Refusal::BadPosition(format!("bad FEN: {cause}")))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Revision {
    revision: u32,
}
