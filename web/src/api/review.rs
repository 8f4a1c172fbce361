//! Analysis for the review page. Nothing is stored: each request brings its own moves.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use damier_analysis::{Analysis, Effort, Reviewer};
use damier_board::Game;
use damier_engine::{Limits, Signals};
use damier_play::level::Computer;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Body, set_up};
use crate::app::App;
use crate::guard::Client;
use crate::limits;
use crate::refusal::Refusal;
use crate::searchers::Lane;
use crate::view::{MoveView, legal_moves};

const LINES: usize = 3;
/// Analysis is measured in nodes, so that a busy server takes longer but judges no worse.
const POSITION_NODES: u64 = 500_000;
const GAME_NODES: u64 = 12_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moves {
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

impl Moves {
    /// Recorded games go on past a draw, and so may this one.
    fn game(&self) -> Result<Game, Refusal> {
        check_length(self.moves.len())?;
        let mut game = set_up(self.fen.as_deref())?;
        for (ply, text) in (1..).zip(&self.moves) {
            let bad = |cause: &dyn std::error::Error| Refusal::BadPosition(format!("ply {ply}: {cause}"));
            let mv = game.position().parse_move(text).map_err(|cause| bad(&cause))?;
            game.play(mv).map_err(|cause| bad(&cause))?;
        }
        Ok(game)
    }
}

pub fn check_length(plies: usize) -> Result<(), Refusal> {
    let too_long =
        || Refusal::BadPosition(format!("the game is longer than the limit of {} plies", limits::REVIEW_PLIES));
    if plies > limits::REVIEW_PLIES { Err(too_long()) } else { Ok(()) }
}

#[derive(Serialize)]
pub struct PositionView {
    fen: String,
    verdict: String,
    legal: Vec<MoveView>,
}

pub async fn position(Body(asked): Body<Moves>) -> Result<Json<PositionView>, Refusal> {
    let game = asked.game()?;
    let position = game.position();
    Ok(Json(PositionView {
        fen: position.to_string(),
        verdict: game.verdict().to_string(),
        legal: legal_moves(position),
    }))
}

pub async fn lines(State(app): State<Arc<App>>, Body(asked): Body<Moves>) -> Result<Json<Analysis>, Refusal> {
    let game = asked.game()?;
    let search = move |computer: &mut Computer| {
        let report =
            computer.engine().search_silently(&game, &Limits { lines: LINES, ..Limits::to_nodes(POSITION_NODES) });
        Analysis::new(game.position(), &report)
    };
    Ok(Json(app.searchers.run(Lane::Review, search).await?))
}

/// Streams one line of JSON after each position: the steps left, and in the end the review. Each step queues anew
/// behind the players' searches, and the work ends when the browser leaves.
pub async fn review(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    Body(asked): Body<Moves>,
) -> Result<Response, Refusal> {
    let game = asked.game()?;
    let place = Arc::clone(&app.reviews).try_acquire_owned().map_err(|_| Refusal::Busy)?;
    if !app.address_reviews.admits(client.address, Instant::now()) {
        return Err(Refusal::TooFast);
    }
    let share = GAME_NODES / game.positions().len() as u64;
    let reviewer = Reviewer::new(&game, Effort::Nodes(share.min(POSITION_NODES)));
    let lines = futures_util::stream::unfold(Some((app, reviewer, place)), async |under_way| {
        let (app, reviewer, place) = under_way?;
        let (line, next): (Value, _) = match step(&app, reviewer).await {
            Ok(reviewer) if reviewer.steps_left() == 0 => (json!({ "review": reviewer.review() }), None),
            Ok(reviewer) => (json!({ "left": reviewer.steps_left() }), Some((app, reviewer, place))),
            Err(refusal) => (refusal.body(), None),
        };
        Some((Ok::<_, Infallible>(format!("{line}\n")), next))
    });
    // The second header keeps nginx from holding the lines back.
    let headers = [("content-type", "application/x-ndjson"), ("x-accel-buffering", "no")];
    Ok((headers, axum::body::Body::from_stream(lines)).into_response())
}

async fn step(app: &App, mut reviewer: Reviewer) -> Result<Reviewer, Refusal> {
    if reviewer.steps_left() == 0 {
        return Ok(reviewer);
    }
    let search = move |computer: &mut Computer| reviewer.step(computer.engine(), &Signals::new()).map(|()| reviewer);
    app.searchers.run(Lane::Review, search).await?.map_err(|cause| Refusal::Internal(cause.to_string()))
}
