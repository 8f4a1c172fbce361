//! The report that prepares against a player. It is kept in memory for a while, as a page of its own.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use damier_analysis::Language;
use damier_analysis::html::PreparationPage;
use damier_analysis::preparation::{Choice, PlayerGame, Preparation};
use damier_board::Game;
use damier_engine::{Config, Signals};
use damier_games::{Appearance, Career, Collection, Filter};
use serde::Deserialize;
use serde_json::json;

use super::collection::Search;
use super::stream::{self, LineSender};
use super::{AppState, Body, pdn, with_cookie};
use crate::app::App;
use crate::collections::{Report, Scope, home};
use crate::error::ApiError;
use crate::guard::Client;
use crate::limits;
use crate::search_pool::Priority;
use crate::visitor::{Visitor, random_id};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReportRequest {
    search: Search,
    #[serde(default)]
    language: Language,
}

struct Gathered {
    preparation: Preparation,
    choices: Vec<Choice>,
    homes: HashMap<u64, String>,
}

/// Streams the number of positions left to judge, and then the report's id.
pub async fn prepare(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Body(ReportRequest { search, language }): Body<ReportRequest>,
) -> Result<Response, ApiError> {
    let (scope, filter) = (search.scope, search.filter()?);
    let permit = Arc::clone(&app.reviews).try_acquire_owned().map_err(|_| ApiError::Busy)?;
    app.address_reviews.admit(&client.address)?;
    let gathered = app.search((client, visitor), scope, move |collection| gather(collection, scope, &filter)).await?;
    let response = stream::respond(permit, async move |sender| {
        let Gathered { mut preparation, choices, homes } = gathered;
        judge(&app, visitor, &mut preparation, choices, &sender).await?;
        // The report's address is four levels below the page's.
        let link = |id, ply| Some(format!("../../../../#/{}/{ply}", homes.get(&id)?));
        let (mut html, id) = (Vec::new(), random_id());
        let written = PreparationPage { preparation: &preparation, language, link: &link }.write(&mut html);
        written.map_err(|cause| ApiError::Internal(cause.to_string()))?;
        let exercises = preparation.exercises(language);
        let (html, pdn) =
            (String::from_utf8_lossy(&html).into_owned(), exercises.iter().map(ToString::to_string).collect());
        app.collections.keep_report(id.clone(), Report { owner: visitor.fingerprint(), html, pdn });
        Ok(json!({ "report": id, "exercises": exercises.len() }))
    });
    Ok(with_cookie(visitor, client, response))
}

fn gather(collection: &Collection, scope: Scope, filter: &Filter) -> Result<Gathered, ApiError> {
    let name = filter.player.as_deref().unwrap_or_default();
    let Career { player, variant, mut games, in_other_variants } = collection.career(name, filter)?;
    let older = games.split_off(games.len().min(limits::PREPARED_GAMES)).len();
    let (mut kept, mut homes) = (Vec::new(), HashMap::new());
    for Appearance { id, side, opponent } in games {
        collection.check_deadline()?;
        kept.push(PlayerGame::new(id, side, opponent, &collection.game(id)?));
        homes.insert(id, home(collection, scope, id)?);
    }
    let (preparation, mut choices) = Preparation::new(player.name, variant, kept, in_other_variants + older);
    choices.truncate(limits::PREPARED_POSITIONS);
    Ok(Gathered { preparation, choices, homes })
}

async fn judge(
    app: &App,
    visitor: Visitor,
    preparation: &mut Preparation,
    choices: Vec<Choice>,
    sender: &LineSender,
) -> Result<(), ApiError> {
    let config = Config { tt_size_log2: Choice::TT_SIZE_LOG2, ..app.engine.clone() };
    let mut engine = config.engine().map_err(|cause| ApiError::Internal(cause.to_string()))?;
    for (left, choice) in (1..=choices.len()).rev().zip(choices) {
        sender.send(&json!({ "left": left }));
        let step = move |_: &mut _| {
            engine.new_game();
            choice.judge(&mut engine, Choice::DEFAULT_NODES, &Signals::new()).map(|verdict| (engine, choice, verdict))
        };
        let judged = app.search_pool.run(Priority::Review, step).await?;
        let (returned, choice, verdict) = judged.map_err(|cause| ApiError::Internal(cause.to_string()))?;
        engine = returned;
        if verdict.is_some() {
            app.check_no_ranked_game(visitor, &Game::new(choice.position)).await?;
        }
        preparation.add_verdict(choice, verdict);
    }
    Ok(())
}

pub async fn page(State(app): AppState, visitor: Visitor, Path(id): Path<String>) -> Result<Response, ApiError> {
    Ok(([(header::CONTENT_SECURITY_POLICY, POLICY)], Html(kept(&app, visitor, &id)?.html.clone())).into_response())
}

pub async fn exercises(State(app): AppState, visitor: Visitor, Path(id): Path<String>) -> Result<Response, ApiError> {
    Ok(pdn::attachment("preparation", kept(&app, visitor, &id)?.pdn.clone()))
}

fn kept(app: &App, visitor: Visitor, id: &str) -> Result<Arc<Report>, ApiError> {
    app.collections.report(id).filter(|report| report.owner == visitor.fingerprint()).ok_or(ApiError::NoSuchReport)
}
