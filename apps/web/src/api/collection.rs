//! The routes that search a game collection.

use std::collections::BTreeMap;

use axum::extract::{Path, State};
use axum::response::Response;
use axum::{Extension, Json};
use damier_games::{Ambiguity, Collection, Exploration, Filter, Heading, Order};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{ApiResult, AppState, Query, pdn};
use crate::collections::{Scope, home};
use crate::error::ApiError;
use crate::guard::Client;
use crate::limits;
use crate::tree::{Detail, Tree};
use crate::visitor::Visitor;

#[derive(Deserialize)]
pub struct Search {
    #[serde(default, rename = "in")]
    pub scope: Scope,
    sort: Option<String>,
    page: Option<String>,
    #[serde(flatten)]
    filters: BTreeMap<String, String>,
}

impl Search {
    pub fn filter(&self) -> Result<Filter, ApiError> {
        // This filter would tell a visitor the names of the server's files.
        if self.filters.contains_key("source") {
            return Err(ApiError::BadRequest("games cannot be searched by their source here".to_owned()));
        }
        Ok(Filter::from_pairs(self.filters.iter().map(|(name, value)| (name.as_str(), value.as_str())))?)
    }

    fn order(&self) -> Result<Order, ApiError> {
        Ok(self.sort.as_deref().map(str::parse).transpose()?.unwrap_or_default())
    }
}

/// What an answer with games needs besides them.
#[derive(Serialize)]
pub struct Context {
    ambiguities: Vec<Ambiguity>,
    /// The page's address of each game, by its id.
    homes: BTreeMap<u64, String>,
}

impl Context {
    fn of<'a>(
        collection: &Collection,
        (scope, filter): (Scope, &Filter),
        games: impl IntoIterator<Item = &'a Heading>,
    ) -> Result<Self, ApiError> {
        const LISTED_PLAYERS: usize = 30;
        let mut ambiguities = collection.ambiguities(filter)?;
        for ambiguity in &mut ambiguities {
            ambiguity.players.truncate(LISTED_PLAYERS);
        }
        let homes = games.into_iter().map(|game| Ok((game.id, home(collection, scope, game.id)?)));
        Ok(Self { ambiguities, homes: homes.collect::<Result<_, ApiError>>()? })
    }
}

#[derive(Serialize)]
pub struct FoundGames {
    count: usize,
    page: usize,
    pages: usize,
    games: Vec<Heading>,
    #[serde(flatten)]
    context: Context,
}

#[derive(Serialize)]
pub struct Explored {
    #[serde(flatten)]
    exploration: Exploration,
    #[serde(flatten)]
    context: Context,
}

pub async fn overview(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
) -> ApiResult<Value> {
    let games = app.search((client, visitor), Scope::Collection, |collection| Ok(collection.count()?)).await?;
    let can_import = client.is_local && app.collections.file_for(client).is_some();
    Ok(Json(json!({ "games": games, "can_import": can_import })))
}

pub async fn find(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Query(search): Query<Search>,
) -> ApiResult<FoundGames> {
    let (scope, filter, order) = (search.scope, search.filter()?, search.order()?);
    let page = search.page.as_deref().map_or(Ok(1), str::parse::<usize>);
    let page = page.map_err(|cause| ApiError::BadRequest(format!("page: {cause}")))?;
    let find = move |collection: &Collection| {
        let found = collection.find(&filter, order)?;
        let pages = found.len().div_ceil(limits::FOUND_GAMES).max(1);
        let page = page.clamp(1, pages);
        let listed = found.chunks(limits::FOUND_GAMES).nth(page - 1).unwrap_or_default();
        let games = listed.iter().map(|&found| collection.heading(found)).collect::<Result<Vec<_>, _>>()?;
        let context = Context::of(collection, (scope, &filter), &games)?;
        Ok(Json(FoundGames { count: found.len(), page, pages, games, context }))
    };
    app.search((client, visitor), scope, find).await
}

pub async fn explore(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Query(search): Query<Search>,
) -> ApiResult<Explored> {
    let (scope, filter) = (search.scope, search.filter()?);
    let explore = move |collection: &Collection| {
        let exploration = collection.explore(&filter)?;
        let context = Context::of(collection, (scope, &filter), exploration.moves.iter().flat_map(|it| &it.examples))?;
        Ok(Json(Explored { exploration, context }))
    };
    app.search((client, visitor), scope, explore).await
}

pub async fn game(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Path(id): Path<String>,
) -> ApiResult<Value> {
    let id = id.parse().map_err(|_| ApiError::NotInCollection)?;
    let read = move |collection: &Collection| {
        Ok(Json(json!({ "tree": Tree::of(&collection.game(id)?.arranged()).view(Detail::Brief) })))
    };
    app.search((client, visitor), Scope::Collection, read).await
}

pub async fn download(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Query(search): Query<Search>,
) -> Result<Response, ApiError> {
    let (filter, order) = (search.filter()?, search.order()?);
    let write = move |collection: &Collection| {
        let (found, mut text) = (collection.find(&filter, order)?, String::new());
        for game in &found {
            if found.len() > limits::EXPORTED_GAMES || text.len() > limits::EXPORTED_BYTES {
                return Err(ApiError::TooManyGames);
            }
            text += &collection.game(game.id)?.to_string();
        }
        Ok(text)
    };
    Ok(pdn::attachment("games", app.search((client, visitor), search.scope, write).await?))
}
