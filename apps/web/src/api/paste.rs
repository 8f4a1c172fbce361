//! The routes that read pasted PDN or FEN, and decode an uploaded file.

use axum::Json;
use axum::body::Bytes;
use damier_pdn::text::{Encoding, Guesses};
use damier_pdn::{ReadError, Reader};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::{ApiResult, Body, NamedVariant, Query};
use crate::error::ApiError;
use crate::game_list::{GameList, Heading};
use crate::input_error::InputError;
use crate::limits::check_length;
use crate::tree::{Detail, Tree, TreeView};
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
        let games = GameList::read(&paste.text, paste.variant.0)?;
        let number = paste.game.unwrap_or_else(|| games.first_good());
        let record = games.game(number)?;
        let game = record.game();
        check_length(game.moves().len())?;
        let (line, tree) = (LineView::of(&game), Tree::of(record).view(Detail::Full));
        Ok(Json(Pasted { games: games.headings(), game: number, line, tree }))
    };
    spawn_blocking(read).await?
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DecodeQuery {
    encoding: Option<String>,
}

/// Decodes an uploaded file to text, game by game, as the command line does.
pub async fn decode(Query(query): Query<DecodeQuery>, file: Bytes) -> ApiResult<Value> {
    let encoding = encoding_named(query.encoding.as_deref())?;
    let decode = move || {
        let mut reader = Reader::with_encoding(&file[..], encoding);
        let text = reader.read_text().map_err(|cause| InputError::from(ReadError::from(cause)))?;
        Ok(Json(json!({ "text": text, "guesses": guesses_view(reader.guesses()) })))
    };
    spawn_blocking(decode).await?
}

pub fn encoding_named(name: Option<&str>) -> Result<Encoding, ApiError> {
    let named = name.map(str::parse::<Encoding>).transpose();
    Ok(named.map_err(|cause| ApiError::BadRequest(cause.to_string()))?.unwrap_or_default())
}

pub fn guesses_view(guesses: &Guesses) -> Value {
    guesses.0.iter().map(|it| json!({ "encoding": it.encoding, "sample": it.sample })).collect()
}
