//! A game as a PDN file.

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::AppState;
use super::games::load;
use crate::error::ApiError;
use crate::visitor::Visitor;

pub async fn download(State(app): AppState, visitor: Visitor, Path(id): Path<String>) -> Result<Response, ApiError> {
    let record = load(&app, visitor, id).await?;
    let (event, name) =
        record.daily.as_ref().map_or(("Casual game", "Player"), |daily| ("Daily game", &daily.nickname));
    let pdn = record.contest.record(name, record.level).with_tag("Event", event);
    let pdn = pdn.with_tag("Date", record.day.to_string().replace('-', "."));
    Ok(attachment(&format!("damier-{}", record.day), pdn.to_string()))
}

pub fn attachment(stem: &str, pdn: String) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{stem}.pdn\"")),
    ];
    (headers, pdn).into_response()
}
