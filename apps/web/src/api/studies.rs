//! Studies. Whoever has a study's address may read it, and only the browser that made it may change it.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::{ApiResult, AppState, Body, NamedVariant, Query, pdn, with_cookie};
use crate::app::App;
use crate::editing::Edit;
use crate::error::ApiError;
use crate::game_list::{GameList, Heading};
use crate::guard::Client;
use crate::limits;
use crate::store::Study;
use crate::tree::{Change, Detail, SentTree, TreeView};
use crate::visitor::{Visitor, random_id};

#[derive(Serialize)]
pub struct StudyView {
    #[serde(flatten)]
    study: Study,
    own: bool,
    games: Vec<Heading>,
    game: usize,
    tree: TreeView,
}

/// A study after a change, and the game that the page should show.
#[derive(Serialize)]
pub struct Saved {
    #[serde(flatten)]
    study: Study,
    game: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewStudy {
    #[serde(default)]
    name: String,
    text: Option<String>,
    #[serde(default)]
    variant: NamedVariant,
    tree: Option<SentTree>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditRequest {
    revision: u32,
    /// The game that `changes` apply to, that `tree` replaces, or that is removed if there are neither. With no `game`,
    /// `tree` is appended.
    game: Option<usize>,
    tree: Option<SentTree>,
    changes: Option<Vec<Change>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShowQuery {
    #[serde(default)]
    brief: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RenameRequest {
    name: String,
}

pub async fn list(State(app): AppState, visitor: Visitor) -> ApiResult<Value> {
    Ok(Json(json!({ "studies": app.store.studies(visitor.fingerprint()).await? })))
}

/// Creates a study, or returns the visitor's existing one with the same name and text.
pub async fn create(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Body(request): Body<NewStudy>,
) -> Result<Response, ApiError> {
    let owner = visitor.fingerprint();
    // A text leaves room for edits. A tree may be the copy of a study that has used that room.
    let max_bytes = if request.tree.is_some() { limits::EDITED_STUDY_BYTES } else { limits::STUDY_BYTES };
    let games = spawn_blocking(move || match (request.text, request.tree) {
        (Some(text), None) if text.len() > max_bytes => Err(ApiError::TooLarge(max_bytes)),
        (Some(text), None) => Ok(GameList::read(&text, request.variant.0)?),
        (None, Some(tree)) => Ok(GameList::of(tree.record()?)),
        _ => Err(ApiError::BadRequest("a study begins with either a text or a tree".to_owned())),
    });
    let games = games.await??;
    let game = games.first_good();
    games.game(game)?;
    let name = normalise_name(&if request.name.trim().is_empty() { games.name() } else { request.name });
    let empty = Study {
        id: random_id(),
        owner,
        revision: 0,
        name,
        day: (app.today)(),
        count: 0,
        pdn: String::new(),
        edits: String::new(),
    };
    let study = spawn_blocking(move || empty.with_games(&games, max_bytes)).await??;
    let study = match app.store.find_duplicate(study.clone()).await? {
        Some(duplicate) => duplicate,
        None if app.store.studies(owner).await?.len() >= limits::STUDIES => return Err(ApiError::TooManyStudies),
        None => save(&app, client, study, 0).await?,
    };
    Ok(with_cookie(visitor, client, Json(Saved { study, game })))
}

pub async fn show(
    State(app): AppState,
    visitor: Visitor,
    Path((id, number)): Path<(String, String)>,
    Query(query): Query<ShowQuery>,
) -> Result<Response, ApiError> {
    let (study, games) = load(&app, id).await?;
    let game = number.parse().ok().filter(|&number| games.game(number).is_ok()).unwrap_or_else(|| games.first_good());
    let answer = move || {
        let tree = games.tree(game)?.view(if query.brief { Detail::Brief } else { Detail::Full });
        let own = study.owner == visitor.fingerprint();
        Ok(Json(StudyView { study, own, games: games.headings(), game, tree }).into_response())
    };
    spawn_blocking(answer).await?
}

/// Edits a study. Repeating changes or a replacement whose response was lost succeeds and does nothing.
pub async fn edit(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Path(id): Path<String>,
    Body(request): Body<EditRequest>,
) -> ApiResult<Saved> {
    let study = find_own(&app, visitor, id).await?;
    let EditRequest { revision, game, tree, changes } = request;
    match (game, tree, changes) {
        (Some(game), None, Some(changes)) => change(app, client, study, revision, Edit { game, changes }).await,
        (None, None, None) | (_, _, Some(_)) => {
            Err(ApiError::BadRequest("an edit has a game, a tree, both, or a game and changes".to_owned()))
        }
        (game, tree, None) => rewrite(&app, client, study, revision, game, tree).await,
    }
}

async fn change(app: Arc<App>, client: Client, study: Study, revision: u32, edit: Edit) -> ApiResult<Saved> {
    let (game, bytes_before, shared) = (edit.game, study.bytes(), Arc::clone(&app));
    if edit.changes.len() > limits::CHANGES {
        return Err(ApiError::BadRequest(format!("an edit has at most {} changes", limits::CHANGES)));
    }
    if revision != study.revision {
        let is_repeat = study.revision.checked_sub(1) == Some(revision) && edit.is_latest_of(&study);
        return if is_repeat { Ok(Json(Saved { study, game })) } else { Err(ApiError::Stale(study.revision)) };
    }
    let (next, tree) = spawn_blocking(move || shared.open_trees.edit(study, edit)).await??;
    let study = save(&app, client, Study { day: (app.today)(), ..next }, bytes_before).await?;
    app.open_trees.keep(tree);
    Ok(Json(Saved { study, game }))
}

/// Replaces, removes or adds a whole game.
async fn rewrite(
    app: &App,
    client: Client,
    study: Study,
    revision: u32,
    game: Option<usize>,
    tree: Option<SentTree>,
) -> ApiResult<Saved> {
    let next = Study { revision: study.revision + 1, day: (app.today)(), ..study.clone() };
    let changed = spawn_blocking(move || {
        let mut games = next.games()?;
        match (game, tree.map(SentTree::record).transpose()?) {
            (Some(number), Some(record)) => games.replace(number, record)?,
            (None, Some(record)) => games.push(record),
            (number, None) => games.remove(number.unwrap_or_default())?,
        }
        Ok((next.with_games(&games, limits::EDITED_STUDY_BYTES)?, game.unwrap_or(usize::MAX).min(games.count())))
    });
    match changed.await? {
        Ok((next, game)) if revision == study.revision => {
            Ok(Json(Saved { study: save(app, client, next, study.bytes()).await?, game }))
        }
        Err(error) if revision == study.revision => Err(error),
        Ok((next, game)) if next.pdn == study.pdn && study.edits.is_empty() => Ok(Json(Saved { study, game })),
        _ => Err(ApiError::Stale(study.revision)),
    }
}

pub async fn rename(
    State(app): AppState,
    visitor: Visitor,
    Path(id): Path<String>,
    Body(request): Body<RenameRequest>,
) -> ApiResult<Study> {
    let study = Study { name: normalise_name(&request.name), ..find_own(&app, visitor, id).await? };
    app.store.rename_study(study.id.clone(), study.name.clone()).await?;
    Ok(Json(study))
}

pub async fn delete(State(app): AppState, visitor: Visitor, Path(id): Path<String>) -> ApiResult<Value> {
    app.store.delete_study(find_own(&app, visitor, id).await?.id).await?;
    Ok(Json(json!({})))
}

pub async fn download(State(app): AppState, Path(id): Path<String>) -> Result<Response, ApiError> {
    // The stored text may be in the order of an earlier release, which lidraughts refuses.
    let (study, games) = load(&app, id).await?;
    Ok(pdn::attachment(&format!("study-{}", study.day), spawn_blocking(move || games.to_string()).await?))
}

pub async fn load(app: &App, id: String) -> Result<(Study, GameList), ApiError> {
    let study = app.store.study(id).await?.ok_or(ApiError::NoSuchStudy)?;
    let read = move || study.games().map(|games| (study, games));
    Ok(spawn_blocking(read).await??)
}

async fn find_own(app: &App, visitor: Visitor, id: String) -> Result<Study, ApiError> {
    app.store.study(id).await?.filter(|study| study.owner == visitor.fingerprint()).ok_or(ApiError::NoSuchStudy)
}

async fn save(app: &App, client: Client, study: Study, bytes_before: usize) -> Result<Study, ApiError> {
    app.charge_storage(client, study.bytes().saturating_sub(bytes_before))?;
    let revision = study.revision;
    app.store.save_study(study).await?.ok_or(ApiError::Stale(revision))
}

fn normalise_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(limits::STUDY_NAME_CHARS).collect()
}
