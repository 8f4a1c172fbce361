//! The routes that read pasted PDN or FEN, and decode an uploaded file.

use axum::Json;
use axum::body::Bytes;
use damier_pdn::text::Encoding;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::{ApiResult, Body, NamedVariant};
use crate::collection::{Collection, Heading};
use crate::limits::check_length;
use crate::tree::TreeView;
use crate::view::LineView;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paste {
    text: String,
    /// Which of several games, from 1. The default is the first good one.
    game: Option<usize>,
    #[serde(default)]
    variant: NamedVariant,
}

#[derive(Serialize)]
pub struct Pasted {
    games: Vec<Heading>,
    game: usize,
    #[serde(flatten)]
    line: LineView,
    tree: TreeView,
}

pub async fn read(Body(paste): Body<Paste>) -> ApiResult<Pasted> {
    let read = move || {
        let games = Collection::read(&paste.text, paste.variant.0)?;
        let number = paste.game.unwrap_or_else(|| games.first_good());
        let record = games.game(number)?;
        let game = record.game();
        check_length(game.moves().len())?;
        let (line, tree) = (LineView::of(&game), TreeView::of(record));
        Ok(Json(Pasted { games: games.headings(), game: number, line, tree }))
    };
    spawn_blocking(read).await?
}

/// Decodes an uploaded file to text, guessing its encoding as the command line does.
pub async fn decode(file: Bytes) -> ApiResult<Value> {
    Ok(Json(json!({ "text": spawn_blocking(move || Encoding::default().decode(&file)).await? })))
}
