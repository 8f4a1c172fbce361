//! The page's files, inside the binary. A debug build reads them from `apps/web/page/` at each request.

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;

use crate::error::ApiError;

#[derive(Embed)]
#[folder = "page"]
struct Files;

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Files::iter().fold(Router::new(), |router, name| {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        router.route(&path, get(async move |request_headers: HeaderMap| file(&name, &request_headers)))
    })
}

/// Serves a file with an `ETag` that the browser must revalidate, so that an upgrade never mixes old and new files.
fn file(name: &str, request_headers: &HeaderMap) -> Result<Response, ApiError> {
    let file = Files::get(name).ok_or(ApiError::NoSuchRoute)?;
    let [a, b, c, d, ..] = file.metadata.sha256_hash();
    let tag = format!("\"{:08x}\"", u32::from_be_bytes([a, b, c, d]));
    let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
    let headers = [(header::CONTENT_TYPE, &*kind), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, &tag)];
    // A proxy that compresses prefixes the ETag with `W/`, so this looks for a substring.
    let known = request_headers.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    Ok(if known.is_some_and(|tags| tags.contains(&tag)) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    })
}
