//! The routes that start a casual game or the daily game.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use axum::{Extension, Json};
use chrono::NaiveDate;
use damier_board::Side;
use damier_play::level::Level;
use damier_play::scoring::Contest;
use serde::Deserialize;

use super::update::{self, Change};
use super::{AppState, Body, NamedVariant, with_cookie};
use crate::app::App;
use crate::error::ApiError;
use crate::guard::Client;
use crate::input_error::InputError;
use crate::nickname;
use crate::stored_game::{Daily, StoredGame, side_named};
use crate::view::GameView;
use crate::visitor::Visitor;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewGame {
    level: Level,
    side: Option<String>,
    #[serde(default)]
    variant: NamedVariant,
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewDaily {
    nickname: String,
    /// The day that the page shows. The request is refused if the server's day differs.
    day: Option<NaiveDate>,
}

pub async fn casual(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Body(request): Body<NewGame>,
) -> Result<Response, ApiError> {
    let side = request.side.as_deref().map_or(Some(Side::White), side_named);
    let side = side.ok_or_else(|| ApiError::BadRequest("the side is white or black".to_owned()))?;
    let mut contest = Contest::new(request.variant.set_up(request.fen.as_deref(), app.rules)?, side);
    for (ply, text) in (1..).zip(&request.moves) {
        contest.play_text(text).map_err(|cause| InputError::new("illegal", format_args!("ply {ply}: {cause}")))?;
    }
    let record = StoredGame::casual(visitor.fingerprint(), (app.today)(), request.level, contest);
    start(app, client, visitor, async { Ok(Change::Save(record)) }).await
}

/// Starts today's game, or returns the visitor's ranked game of today if that is unfinished.
pub async fn daily(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Body(request): Body<NewDaily>,
) -> Result<Response, ApiError> {
    let nickname = nickname::normalise(&request.nickname)?;
    start(Arc::clone(&app), client, visitor, async move {
        let today = (app.today)();
        if request.day.is_some_and(|day| day != today) {
            return Err(ApiError::NewDay(today));
        }
        let earlier = app.store.latest_game(visitor.fingerprint(), true).await?.filter(|game| game.day >= today);
        Ok(match earlier {
            Some(game) if game.is_ranked_and_open() => Change::Keep(game),
            _ => Change::Save(StoredGame::daily(
                visitor.fingerprint(),
                today,
                Daily { nickname, ranked: earlier.is_none() },
            )),
        })
    })
    .await
}

async fn start(
    app: Arc<App>,
    client: Client,
    visitor: Visitor,
    game: impl Future<Output = Result<Change, ApiError>> + Send + 'static,
) -> Result<Response, ApiError> {
    app.address_new_games.admit(&client.address)?;
    Ok(with_cookie(visitor, client, Json(GameView::from(update::apply(app, visitor, game).await?))))
}
