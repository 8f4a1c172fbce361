//! Studies. Whoever has a study's address may read it, and only the browser that made it may change it.

use axum::extract::{Path, State};
use axum::response::Response;
use axum::{Extension, Json};
use damier_board::Variant;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::{ApiResult, AppState, Body, NamedVariant, pdn, with_cookie};
use crate::app::App;
use crate::collection::{Collection, Heading};
use crate::error::ApiError;
use crate::guard::Client;
use crate::input_error::InputError;
use crate::limits;
use crate::store::Study;
use crate::tree::{SentTree, TreeView};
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
    /// The game that `tree` replaces, or that is removed if there is no `tree`. With no `game`, `tree` is appended.
    game: Option<usize>,
    tree: Option<SentTree>,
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
    let games = spawn_blocking(move || match (request.text, request.tree) {
        (Some(text), None) => Ok(Collection::read(&text, request.variant.0)?),
        (None, Some(tree)) => Ok(Collection::of(tree.record()?)),
        _ => Err(ApiError::BadRequest("a study begins with either a text or a tree".to_owned())),
    });
    let games = games.await??;
    let game = games.first_good();
    games.game(game)?;
    let name = normalise_name(&if request.name.trim().is_empty() { games.name() } else { request.name });
    let empty = Study { id: random_id(), owner, revision: 0, name, day: (app.today)(), count: 0, pdn: String::new() };
    let study = with_games(empty, &games)?;
    let study = match app.store.find_duplicate(study.clone()).await? {
        Some(duplicate) => duplicate,
        None if app.store.studies(owner).await?.len() >= limits::STUDIES => return Err(ApiError::TooManyStudies),
        None => save(&app, client, study, 0).await?,
    };
    Ok(with_cookie(visitor, client, Saved { study, game }))
}

pub async fn show(
    State(app): AppState,
    visitor: Visitor,
    Path((id, number)): Path<(String, String)>,
) -> ApiResult<StudyView> {
    let (study, games) = load(&app, id).await?;
    let game = number.parse().ok().filter(|&number| games.game(number).is_ok()).unwrap_or_else(|| games.first_good());
    let (own, tree) = (study.owner == visitor.fingerprint(), TreeView::of(games.game(game)?));
    Ok(Json(StudyView { study, own, games: games.headings(), game, tree }))
}

/// Edits a study. Repeating a replacement whose response was lost succeeds and changes nothing.
pub async fn edit(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Path(id): Path<String>,
    Body(request): Body<EditRequest>,
) -> ApiResult<Saved> {
    let study = find_own(&app, visitor, id).await?;
    let next = Study { revision: study.revision + 1, day: (app.today)(), ..study.clone() };
    let changed = spawn_blocking(move || {
        let mut games = Collection::read(&next.pdn, Variant::default())?;
        match (request.game, request.tree) {
            (Some(number), Some(tree)) => games.replace(number, tree.record()?)?,
            (Some(number), None) => games.remove(number)?,
            (None, Some(tree)) => games.push(tree.record()?),
            (None, None) => return Err(ApiError::BadRequest("an edit has a game, a tree or both".to_owned())),
        }
        Ok((with_games(next, &games)?, request.game.unwrap_or(usize::MAX).min(games.count())))
    });
    match changed.await? {
        Ok((next, game)) if request.revision == study.revision => {
            Ok(Json(Saved { study: save(&app, client, next, study.pdn.len()).await?, game }))
        }
        Err(error) if request.revision == study.revision => Err(error),
        Ok((next, game)) if next.pdn == study.pdn => Ok(Json(Saved { study, game })),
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
    let study = app.store.study(id).await?.ok_or(ApiError::NoSuchStudy)?;
    Ok(pdn::attachment(&format!("study-{}", study.day), study.pdn))
}

pub async fn load(app: &App, id: String) -> Result<(Study, Collection), ApiError> {
    let study = app.store.study(id).await?.ok_or(ApiError::NoSuchStudy)?;
    let read = move || Collection::read(&study.pdn, Variant::default()).map(|games| (study, games));
    Ok(spawn_blocking(read).await??)
}

async fn find_own(app: &App, visitor: Visitor, id: String) -> Result<Study, ApiError> {
    app.store.study(id).await?.filter(|study| study.owner == visitor.fingerprint()).ok_or(ApiError::NoSuchStudy)
}

fn with_games(study: Study, games: &Collection) -> Result<Study, InputError> {
    let pdn = games.to_string();
    if pdn.len() > limits::STUDY_BYTES {
        return Err(InputError::new("too-long", format_args!("a study holds at most {} bytes", limits::STUDY_BYTES)));
    }
    Ok(Study { count: games.count() as u32, pdn, ..study })
}

async fn save(app: &App, client: Client, study: Study, bytes_before: usize) -> Result<Study, ApiError> {
    app.charge_storage(client, study.pdn.len().saturating_sub(bytes_before))?;
    let revision = study.revision;
    app.store.save_study(study).await?.ok_or(ApiError::Stale(revision))
}

fn normalise_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(limits::STUDY_NAME_CHARS).collect()
}
