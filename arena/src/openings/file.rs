//! Openings from a file of FENs, one a line, or of PDN games.

use std::path::Path;

use damier_board::Position;
use damier_protocol::pdn::Reader;
use damier_protocol::text;
use damier_system::file::read_limited;

use crate::MatchError;

const MOST_BYTES: u64 = 256 << 20;

pub fn read(path: &Path, plies: Option<usize>) -> Result<Vec<Position>, MatchError> {
    let text = text::decode(&read_limited(path, MOST_BYTES).map_err(MatchError::file(path))?);
    let has_extension = |name| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name));
    let looks_like_fens = fen_lines(&text).next().is_none_or(|(_, line)| line.get(1..2) == Some(":"));
    let has_only_fens = || fen_lines(&text).all(|(_, line)| line.parse::<Position>().is_ok());
    let is_fens = has_extension("fen") || looks_like_fens || has_only_fens();
    match if is_fens { read_fens(&text) } else { read_games(&text, plies) } {
        Ok(positions) if positions.is_empty() => Err(MatchError::contents(path, "there is no opening in it")),
        Ok(positions) => Ok(positions),
        Err(cause) => Err(MatchError::contents(path, cause)),
    }
}

/// The lines that are not blank, numbered and without their comments.
fn fen_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let lines = text.lines().map(|line| line.split(['#', '%', ';', '{', '/']).next().unwrap_or_default().trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

fn read_fens(text: &str) -> Result<Vec<Position>, String> {
    let read = |(number, line): (u64, &str)| match line.parse() {
        Ok(position) => unfinished(position).ok_or_else(|| format!("line {number}: the side to move has no move")),
        Err(cause) => Err(format!("line {number}: {cause}")),
    };
    fen_lines(text).map(read).collect()
}

fn read_games(text: &str, plies: Option<usize>) -> Result<Vec<Position>, String> {
    let mut positions = Vec::new();
    for entry in Reader::new(text.as_bytes()) {
        let entry = entry.map_err(|error| error.to_string())?;
        let game = entry.record.map_err(|bad| bad.to_string())?.game();
        let position = plies.and_then(|plies| game.positions().get(plies)).unwrap_or(game.position());
        let is_over = || format!("line {}: this game is played to its end; cut it with --opening-plies", entry.line);
        positions.push(unfinished(*position).ok_or_else(is_over)?);
    }
    Ok(positions)
}

fn unfinished(position: Position) -> Option<Position> {
    position.has_move().then_some(position)
}
