//! The routes that start a casual game or the daily game.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::response::Response;
use chrono::NaiveDate;
use damier_board::Side;
use damier_play::level::Level;
use damier_play::scoring::Contest;
use serde::Deserialize;

use super::turn::{self, Change};
use super::{Body, NamedVariant, with_cookie};
use crate::app::App;
use crate::fault::Fault;
use crate::guard::Client;
use crate::nickname;
use crate::record::{Daily, Record, side_named};
use crate::refusal::Refusal;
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
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    player: Visitor,
    Body(asked): Body<NewGame>,
) -> Result<Response, Refusal> {
    let side = asked.side.as_deref().map_or(Some(Side::White), side_named);
    let side = side.ok_or_else(|| Refusal::BadRequest("the side is white or black".to_owned()))?;
    let mut contest = Contest::new(asked.variant.set_up(asked.fen.as_deref(), app.rules)?, side);
    for (ply, text) in (1..).zip(&asked.moves) {
        contest.play_text(text).map_err(|cause| Fault::new("illegal", format_args!("ply {ply}: {cause}")))?;
    }
    let record = Record::casual(player.fingerprint(), (app.today)(), asked.level, contest);
    start(app, client, player, async { Ok(Change::Save(record)) }).await
}

/// Starts today's game, or returns the visitor's ranked game of today if that is unfinished.
pub async fn daily(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    player: Visitor,
    Body(asked): Body<NewDaily>,
) -> Result<Response, Refusal> {
    let nickname = nickname::tidy(&asked.nickname)?;
    start(Arc::clone(&app), client, player, async move {
        let today = (app.today)();
        if asked.day.is_some_and(|day| day != today) {
            return Err(Refusal::NewDay(today));
        }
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
    player: Visitor,
    game: impl Future<Output = Result<Change, Refusal>> + Send + 'static,
) -> Result<Response, Refusal> {
    app.address_new_games.admit(&client.address)?;
    Ok(with_cookie(player, client, GameView::from(turn::take(app, player, game).await?)))
}
