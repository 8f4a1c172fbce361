//! Adds an uploaded file to the collection of one's own machine.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::Response;
use damier_games::{Collection, Event, ImportOptions, Source};
use damier_pdn::text::Encoding;
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::task::spawn_blocking;

use super::paste::{encoding_named, guesses_view};
use super::stream::{self, LineSender};
use super::{AppState, NamedVariant, Query};
use crate::error::ApiError;
use crate::guard::Client;
use crate::input_error::InputError;
use crate::limits;

const LISTED_PROBLEMS: usize = 100;
const BYTES_PER_PROGRESS_LINE: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    name: String,
    #[serde(default)]
    variant: NamedVariant,
    encoding: Option<String>,
}

/// Streams the bytes that have been read, and then the totals.
pub async fn import(
    State(app): AppState,
    Extension(client): Extension<Client>,
    Query(upload): Query<Upload>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, ApiError> {
    let path = app.collections.file_for(client).filter(|_| client.is_local).ok_or(ApiError::ReadOnly)?.to_owned();
    // Another site's page cannot send this type without asking first (CSRF).
    if headers.get(header::CONTENT_TYPE).is_none_or(|kind| kind != "application/octet-stream") {
        return Err(ApiError::BadRequest("a file is sent as application/octet-stream".to_owned()));
    }
    let encoding = encoding_named(upload.encoding.as_deref())?;
    let permit = Arc::clone(&app.reviews).try_acquire_owned().map_err(|_| ApiError::Busy)?;
    let file = received(body).await?;
    Ok(stream::respond(permit, async move |sender| {
        let stop = StopOnDrop::default();
        let stopped = Arc::clone(&stop.0);
        spawn_blocking(move || add(&path, (upload, file, encoding), &sender, &stopped)).await?
    }))
}

/// The body as a temporary file, since an archive must be read from its end.
async fn received(body: Body) -> Result<File, ApiError> {
    let failure = |cause: io::Error| ApiError::Internal(format!("cannot keep an upload: {cause}"));
    let mut file = tokio::fs::File::from_std(tempfile::tempfile().map_err(failure)?);
    let (mut chunks, mut bytes) = (body.into_data_stream(), 0);
    while let Some(chunk) =
        tokio::time::timeout(limits::READ_TIME, chunks.next()).await.map_err(|_| ApiError::TooSlow)?
    {
        let chunk = chunk.map_err(|cause| ApiError::BadRequest(cause.to_string()))?;
        bytes += chunk.len() as u64;
        if bytes > limits::IMPORTED_BYTES {
            return Err(ApiError::TooLarge(limits::IMPORTED_BYTES as usize));
        }
        file.write_all(&chunk).await.map_err(failure)?;
    }
    file.flush().await.map_err(failure)?;
    let mut file = file.into_std().await;
    file.rewind().map(|()| file).map_err(failure)
}

fn add(
    path: &Path,
    (Upload { name, variant, .. }, file, encoding): (Upload, File, Encoding),
    sender: &LineSender,
    stop: &AtomicBool,
) -> Result<Value, ApiError> {
    let source = Source::File { name, file };
    let (size, read, notes) = (source.size(), AtomicU64::new(0), Mutex::new(Vec::new()));
    let note = |note: Value| {
        let mut notes = notes.lock().unwrap_or_else(PoisonError::into_inner);
        let has_room = notes.len() < LISTED_PROBLEMS;
        notes.extend(has_room.then_some(note));
    };
    let report = |event: Event| match event {
        Event::Read(bytes) => {
            let before = read.fetch_add(bytes, Relaxed);
            if before / BYTES_PER_PROGRESS_LINE < (before + bytes) / BYTES_PER_PROGRESS_LINE {
                sender.send(&json!({ "read": before + bytes, "size": size }));
            }
        }
        Event::Problems { source, entry } => {
            if let Err(bad) = &entry.record {
                note(json!({ "source": source, "cause": InputError::from(&bad.problem), "message": bad.to_string() }));
            }
        }
        Event::Unreadable { source, cause } => {
            note(json!({ "source": source, "message": cause.to_string(), "cause": InputError::from(cause) }));
        }
        Event::Guessed { source, guesses } => note(json!({ "source": source, "guesses": guesses_view(guesses) })),
    };
    path.parent().map(std::fs::create_dir_all).transpose().map_err(|cause| ApiError::Internal(cause.to_string()))?;
    let options = ImportOptions { variant: variant.0, encoding, stop: Some(stop), report: Some(&report) };
    let totals = Collection::create(path)?.import(vec![source], &options)?;
    Ok(json!({ "totals": totals, "notes": notes.into_inner().unwrap_or_else(PoisonError::into_inner) }))
}

/// Ends the import if the browser leaves or the server stops. What was read is kept.
#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
