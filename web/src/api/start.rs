//! New games.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use damier_board::Side;
use damier_play::level::Level;
use damier_play::scoring::Contest;
use serde::Deserialize;

use super::turn::{self, Change};
use super::{Body, set_up};
use crate::app::App;
use crate::guard::Client;
use crate::nickname;
use crate::player::Player;
use crate::record::{Daily, Record, side_named};
use crate::refusal::Refusal;
use crate::view::GameView;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewGame {
    level: Level,
    side: Option<String>,
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewDaily {
    nickname: String,
}

pub async fn casual(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    player: Player,
    Body(asked): Body<NewGame>,
) -> Result<Response, Refusal> {
    let side = asked.side.as_deref().map_or(Some(Side::White), side_named);
    let side = side.ok_or_else(|| Refusal::BadRequest("the side is white or black".to_owned()))?;
    let mut contest = Contest::new(set_up(asked.fen.as_deref())?, side);
    for (ply, text) in (1..).zip(&asked.moves) {
        contest.play_text(text).map_err(|cause| Refusal::BadPosition(format!("ply {ply}: {cause}")))?;
    }
    let record = Record::casual(player.fingerprint(), (app.today)(), asked.level, contest);
    start(app, client, player, async { Ok(Change::Save(record)) }).await
}

/// Starts today's game, unless the browser's ranked attempt is still going: then that one is the answer.
pub async fn daily(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    player: Player,
    Body(asked): Body<NewDaily>,
) -> Result<Response, Refusal> {
    let nickname = nickname::tidy(&asked.nickname)?;
    start(Arc::clone(&app), client, player, async move {
        let today = (app.today)();
        let earlier = app.store.latest_game(player.fingerprint(), true).await?.filter(|game| game.day >= today);
        let is_open =
            |game: &Record| game.daily.as_ref().is_some_and(|it| it.ranked) && game.contest.ending().is_none();
        Ok(match earlier {
            Some(game) if is_open(&game) => Change::Keep(game),
            _ => {
                Change::Save(Record::daily(player.fingerprint(), today, Daily { nickname, ranked: earlier.is_none() }))
            }
        })
    })
    .await
}

async fn start(
    app: Arc<App>,
    client: Client,
    player: Player,
    game: impl Future<Output = Result<Change, Refusal>> + Send + 'static,
) -> Result<Response, Refusal> {
    if !app.address_new_games.admits(client.address, Instant::now()) {
        return Err(Refusal::TooFast);
    }
    let view = GameView::from(turn::take(app, player, game).await?);
    Ok(([(header::SET_COOKIE, player.cookie(client.uses_https))], Json(view)).into_response())
}
