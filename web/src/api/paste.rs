//! Reading a pasted PDN or FEN.

use axum::Json;
use damier_board::{FenError, Game};
use damier_protocol::pdn::{Entry, Reader};
use serde::{Deserialize, Serialize};

use super::Body;
use super::review::check_length;
use crate::refusal::Refusal;
use crate::view::LineView;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paste {
    text: String,
    /// Which of several games, from 1.
    game: Option<usize>,
}

#[derive(Serialize)]
pub struct Pasted {
    games: Vec<Heading>,
    game: usize,
    #[serde(flatten)]
    line: LineView,
}

#[derive(Serialize, Default)]
struct Heading {
    white: Option<String>,
    black: Option<String>,
    /// Why this game cannot be replayed.
    fault: Option<String>,
}

pub async fn read(Body(paste): Body<Paste>) -> Result<Json<Pasted>, Refusal> {
    tokio::task::spawn_blocking(move || match paste.text.parse() {
        Ok(position) => {
            Ok(Pasted { games: vec![Heading::default()], game: 1, line: LineView::of(&Game::new(position)) })
        }
        Err(cause) if cause == FenError::NoTurn || paste.text.trim_start().starts_with('[') => read_pdn(&paste),
        Err(cause) => Err(Refusal::BadPosition(format!("bad FEN: {cause}"))),
    })
    .await?
    .map(Json)
}

/// With no game chosen, it takes the first good one.
fn read_pdn(paste: &Paste) -> Result<Pasted, Refusal> {
    let entries: Result<Vec<_>, _> = Reader::new(paste.text.as_bytes()).collect();
    let entries = entries.map_err(|cause| Refusal::BadPosition(cause.to_string()))?;
    let first_good = entries.iter().position(|entry| entry.record.is_ok()).unwrap_or_default() + 1;
    let number = paste.game.unwrap_or(first_good);
    let entry = entries.get(number.wrapping_sub(1));
    let entry = entry.ok_or_else(|| Refusal::BadPosition(format!("the text has no game {number}")))?;
    let game = entry.record.as_ref().map_err(|bad| Refusal::BadPosition(bad.to_string()))?.game();
    check_length(game.moves().len())?;
    Ok(Pasted { games: entries.iter().map(Heading::of).collect(), game: number, line: LineView::of(&game) })
}

impl Heading {
    fn of(entry: &Entry) -> Self {
        match &entry.record {
            Ok(record) => {
                let name = |tag| record.tag(tag).filter(|name| !matches!(name.trim(), "" | "?")).map(str::to_owned);
                Self { white: name("White"), black: name("Black"), fault: None }
            }
            Err(bad) => Self { fault: Some(bad.to_string()), ..Self::default() },
        }
    }
}
