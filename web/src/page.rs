//! The page's files, inside the binary.

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "api.js",
    "board/board.js",
    "board/geometry.js",
    "board/gestures.js",
    "board/picker.js",
    "css/base.css",
    "css/board.css",
    "css/pages.css",
    "css/review.css",
    "css/stage.css",
    "dom.js",
    "img/black-king.svg",
    "img/black-man.svg",
    "img/icons.svg",
    "img/white-king.svg",
    "img/white-man.svg",
    "index.html",
    "lang/en.js",
    "lang/fr.js",
    "lang/nl.js",
    "language.js",
    "line.js",
    "main.js",
    "preferences.js",
    "screens/cards.js",
    "screens/daily.js",
    "screens/findings.js",
    "screens/game.js",
    "screens/paste.js",
    "screens/ranking.js",
    "screens/review.js",
    "screens/rules.js",
    "sound.js",
    "stage.js",
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(name, contents)| {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        let tag = format!("\"{:08x}\"", crc32fast::hash(contents.as_bytes()));
        router.route(&path, get(async move |asked: HeaderMap| file(name, contents, &tag, &asked)))
    })
}

/// The browser may keep a file but must ask whether it still holds, so that an upgrade never mixes old with new.
fn file(name: &str, contents: &'static str, tag: &str, asked: &HeaderMap) -> Response {
    let headers =
        [(header::CONTENT_TYPE, content_type(name)), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, tag)];
    // A proxy that compresses marks the tag as weak.
    let known = asked.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    if known.is_some_and(|tags| tags.contains(tag)) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, contents).into_response()
    }
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
