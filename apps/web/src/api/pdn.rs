//! A game as a PDN file.

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::AppState;
use super::games::load;
use crate::error::ApiError;
use crate::visitor::Visitor;

pub async fn download(State(app): AppState, visitor: Visitor, Path(id): Path<String>) -> Result<Response, ApiError> {
    let game = load(&app, visitor, id).await?;
    Ok(attachment(&format!("damier-{}", game.day), game.record().to_string()))
}

pub fn attachment(stem: &str, pdn: String) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{stem}.pdn\"")),
    ];
    (headers, pdn).into_response()
}
