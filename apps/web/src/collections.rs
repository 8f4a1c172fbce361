//! The game collections that a visitor can search: the server's file, and one of their own games and studies.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use damier_games::{Collection, Error, ImportOptions, Source};
use lru::LruCache;
use serde::Deserialize;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::app::App;
use crate::error::ApiError;
use crate::guard::Client;
use crate::limits;
use crate::store::Study;
use crate::stored_game::StoredGame;
use crate::visitor::{Fingerprint, Visitor, fingerprint};

const KEPT: NonZeroUsize = NonZeroUsize::new(16).unwrap();

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Collection,
    Own,
}

pub struct Report {
    pub owner: Fingerprint,
    pub html: String,
    pub pdn: String,
}

pub struct Collections {
    /// The collection that every visitor may search.
    shared: Option<PathBuf>,
    /// The collection that a visitor on this machine may search and add to.
    local: Option<PathBuf>,
    searches: Arc<Semaphore>,
    /// The latest visitors' own collections, each by a hash of its owner and of the revisions of its games.
    own: Mutex<LruCache<Fingerprint, Arc<Mutex<Collection>>>>,
    reports: Mutex<LruCache<String, Arc<Report>>>,
}

impl Collections {
    pub fn new(shared: Option<PathBuf>, default: Option<PathBuf>) -> Self {
        Self {
            local: shared.clone().or(default),
            shared,
            searches: Arc::new(Semaphore::new(limits::SEARCHES_AT_ONCE)),
            own: Mutex::new(LruCache::new(KEPT)),
            reports: Mutex::new(LruCache::new(KEPT)),
        }
    }

    pub fn file_for(&self, client: Client) -> Option<&Path> {
        if client.is_local { &self.local } else { &self.shared }.as_deref()
    }

    pub fn keep_report(&self, id: String, report: Report) {
        locked(&self.reports).put(id, Arc::new(report));
    }

    pub fn report(&self, id: &str) -> Option<Arc<Report>> {
        locked(&self.reports).get(id).cloned()
    }

    fn own(&self, stamp: Fingerprint) -> Option<Arc<Mutex<Collection>>> {
        locked(&self.own).get(&stamp).cloned()
    }
}

impl App {
    /// Runs a search of a collection, within the limits on searches.
    pub async fn search<T: Send + 'static>(
        &self,
        (client, visitor): (Client, Visitor),
        scope: Scope,
        search: impl FnOnce(&Collection) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        self.address_searches.admit(&client.address)?;
        let turn = tokio::time::timeout(limits::SEARCH_TIME, Arc::clone(&self.collections.searches).acquire_owned());
        let permit = turn.await.map_err(|_| ApiError::Busy)?;
        let deadline = Instant::now() + limits::SEARCH_TIME;
        let own = if scope == Scope::Own { Some(self.own_collection(visitor).await?) } else { None };
        let file = self.collections.file_for(client).map(Path::to_owned);
        let run = move || {
            let _permit = permit;
            let bounded = |collection: &mut Collection| {
                collection.set_deadline(deadline);
                if !client.is_local {
                    collection.set_threads(1);
                }
                collection.reading(|| search(collection))
            };
            match own {
                Some(own) => bounded(&mut locked(&own)),
                None => bounded(&mut open_or_empty(file.as_deref())?),
            }
        };
        spawn_blocking(run).await?
    }

    async fn own_collection(&self, visitor: Visitor) -> Result<Arc<Mutex<Collection>>, ApiError> {
        let owner = visitor.fingerprint();
        let listed = self.store.studies(owner).await?;
        let revisions: Vec<_> = listed.iter().map(|study| (&study.id, study.revision)).collect();
        let stamp = fingerprint(format!("{owner:?} {revisions:?} {}", self.store.changes(owner).await?).as_bytes());
        if let Some(known) = self.collections.own(stamp) {
            return Ok(known);
        }
        let (mut studies, mut bytes) = (Vec::new(), 0);
        for Study { id, .. } in listed {
            let Some(study) = self.store.study(id).await? else { continue };
            bytes += study.bytes();
            if bytes > limits::OWN_STUDY_BYTES {
                break;
            }
            studies.push(study);
        }
        let games = self.store.games_before(owner, None, false, limits::OWN_GAMES).await?;
        let own = Arc::new(Mutex::new(spawn_blocking(move || collect(&games, &studies)).await??));
        locked(&self.collections.own).put(stamp, Arc::clone(&own));
        Ok(own)
    }
}

/// Each source is named as the page's address of its games begins.
fn collect(games: &[StoredGame], studies: &[Study]) -> Result<Collection, ApiError> {
    let mut sources = Vec::new();
    for study in studies {
        sources.push(Source::text(&format!("study/{}", study.id), &study.games()?.to_string()));
    }
    for game in games.iter().filter(|game| !game.is_ranked_and_open() && !game.contest.game().moves().is_empty()) {
        sources.push(Source::text(&format!("review/{}", game.id), &game.record().to_string()));
    }
    let mut collection = Collection::in_memory()?;
    collection.import(sources, &ImportOptions::default())?;
    Ok(collection)
}

/// The page's address of a game, without its `#/`.
pub fn home(collection: &Collection, scope: Scope, id: u64) -> Result<String, Error> {
    if scope == Scope::Collection {
        return Ok(format!("game/{id}"));
    }
    let (source, number) = collection.origin(id)?;
    Ok(if source.starts_with("study/") { format!("{source}/{number}") } else { source })
}

fn open_or_empty(file: Option<&Path>) -> Result<Collection, Error> {
    file.filter(|file| file.exists()).map_or_else(Collection::in_memory, Collection::open)
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
