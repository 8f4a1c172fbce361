//! Studies. Whoever has a study's address may read it, and only the browser that made it may change it.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::Response;
use axum::{Extension, Json};
use damier_board::Variant;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::{Answer, Body, NamedVariant, pdn, with_cookie};
use crate::app::App;
use crate::collection::{Collection, Heading};
use crate::fault::Fault;
use crate::guard::Client;
use crate::limits;
use crate::refusal::Refusal;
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
pub struct Edit {
    revision: u32,
    /// The game that `tree` replaces, or that is removed if there is no `tree`. With no `game`, `tree` is appended.
    game: Option<usize>,
    tree: Option<SentTree>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Name {
    name: String,
}

pub async fn list(State(app): State<Arc<App>>, player: Visitor) -> Answer<Value> {
    Ok(Json(json!({ "studies": app.store.studies(player.fingerprint()).await? })))
}

/// Creates a study, or returns the visitor's existing one with the same name and text.
pub async fn create(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    player: Visitor,
    Body(asked): Body<NewStudy>,
) -> Result<Response, Refusal> {
    let owner = player.fingerprint();
    let games = spawn_blocking(move || match (asked.text, asked.tree) {
        (Some(text), None) => Ok(Collection::read(&text, asked.variant.0)?),
        (None, Some(tree)) => Ok(Collection::of(tree.record()?)),
        _ => Err(Refusal::BadRequest("a study begins with either a text or a tree".to_owned())),
    });
    let games = games.await??;
    let game = games.first_good();
    games.game(game)?;
    let name = tidy(&if asked.name.trim().is_empty() { games.name() } else { asked.name });
    let empty =
        Study { id: random_id(), player: owner, revision: 0, name, day: (app.today)(), count: 0, pdn: String::new() };
    let study = filled(empty, &games)?;
    let study = match app.store.twin(study.clone()).await? {
        Some(twin) => twin,
        None if app.store.studies(owner).await?.len() >= limits::STUDIES => return Err(Refusal::TooManyStudies),
        None => save(&app, client, study, 0).await?,
    };
    Ok(with_cookie(player, client, Saved { study, game }))
}

pub async fn show(
    State(app): State<Arc<App>>,
    player: Visitor,
    Path((id, number)): Path<(String, String)>,
) -> Answer<StudyView> {
    let (study, games) = load(&app, id).await?;
    let game = number.parse().ok().filter(|&number| games.game(number).is_ok()).unwrap_or_else(|| games.first_good());
    let (own, tree) = (study.player == player.fingerprint(), TreeView::of(games.game(game)?));
    Ok(Json(StudyView { study, own, games: games.headings(), game, tree }))
}

/// Edits a study. Repeating a replacement whose response was lost succeeds and changes nothing.
pub async fn edit(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    player: Visitor,
    Path(id): Path<String>,
    Body(asked): Body<Edit>,
) -> Answer<Saved> {
    let study = find_own(&app, player, id).await?;
    let next = Study { revision: study.revision + 1, day: (app.today)(), ..study.clone() };
    let changed = spawn_blocking(move || {
        let mut games = Collection::read(&next.pdn, Variant::default())?;
        match (asked.game, asked.tree) {
            (Some(number), Some(tree)) => games.replace(number, tree.record()?)?,
            (Some(number), None) => games.remove(number)?,
            (None, Some(tree)) => games.push(tree.record()?),
            (None, None) => return Err(Refusal::BadRequest("an edit has a game, a tree or both".to_owned())),
        }
        Ok((filled(next, &games)?, asked.game.unwrap_or(usize::MAX).min(games.count())))
    });
    match changed.await? {
        Ok((next, game)) if asked.revision == study.revision => {
            Ok(Json(Saved { study: save(&app, client, next, study.pdn.len()).await?, game }))
        }
        Err(refusal) if asked.revision == study.revision => Err(refusal),
        Ok((next, game)) if next.pdn == study.pdn => Ok(Json(Saved { study, game })),
        _ => Err(Refusal::Stale(study.revision)),
    }
}

pub async fn rename(
    State(app): State<Arc<App>>,
    player: Visitor,
    Path(id): Path<String>,
    Body(asked): Body<Name>,
) -> Answer<Study> {
    let study = Study { name: tidy(&asked.name), ..find_own(&app, player, id).await? };
    app.store.rename_study(study.id.clone(), study.name.clone()).await?;
    Ok(Json(study))
}

pub async fn delete(State(app): State<Arc<App>>, player: Visitor, Path(id): Path<String>) -> Answer<Value> {
    app.store.delete_study(find_own(&app, player, id).await?.id).await?;
    Ok(Json(json!({})))
}

pub async fn download(State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<Response, Refusal> {
    let study = app.store.study(id).await?.ok_or(Refusal::NoSuchStudy)?;
    Ok(pdn::attachment(&format!("study-{}", study.day), study.pdn))
}

pub async fn load(app: &App, id: String) -> Result<(Study, Collection), Refusal> {
    let study = app.store.study(id).await?.ok_or(Refusal::NoSuchStudy)?;
    let read = move || Collection::read(&study.pdn, Variant::default()).map(|games| (study, games));
    Ok(spawn_blocking(read).await??)
}

async fn find_own(app: &App, player: Visitor, id: String) -> Result<Study, Refusal> {
    app.store.study(id).await?.filter(|study| study.player == player.fingerprint()).ok_or(Refusal::NoSuchStudy)
}

fn filled(study: Study, games: &Collection) -> Result<Study, Fault> {
    let pdn = games.to_string();
    if pdn.len() > limits::STUDY_BYTES {
        return Err(Fault::new("too-long", format_args!("a study holds at most {} bytes", limits::STUDY_BYTES)));
    }
    Ok(Study { count: games.count() as u32, pdn, ..study })
}

async fn save(app: &App, client: Client, study: Study, bytes_before: usize) -> Result<Study, Refusal> {
    app.charge_storage(client, study.pdn.len().saturating_sub(bytes_before))?;
    let revision = study.revision;
    app.store.save_study(study).await?.ok_or(Refusal::Stale(revision))
}

fn tidy(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(limits::STUDY_NAME_CHARS).collect()
}
