//! Playing a list of moves, given as text, in a game.

use crate::{Game, MoveError};

/// A move of a list that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("ply {ply}: {cause}")]
#[non_exhaustive]
pub struct ReplayError {
    /// The move's number in the list, counted from 1.
    pub ply: usize,
    /// Why the move cannot be played.
    pub cause: MoveError,
}

impl Game {
    /// Plays moves in PDN or Hub notation. If one cannot be played, the game is left unchanged.
    pub fn play_all(&mut self, moves: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), ReplayError> {
        for (played, text) in moves.into_iter().enumerate() {
            match self.position().parse_move(text.as_ref()) {
                Ok(mv) => self.play_unchecked(mv),
                Err(cause) => {
                    for _ in 0..played {
                        self.undo();
                    }
                    return Err(ReplayError { ply: played + 1, cause });
                }
            }
        }
        Ok(())
    }

    /// As [`play_all`](Self::play_all), for a line as people type or paste it: `1. 32-28 19-23! 2. 28x19`.
    pub fn play_line(&mut self, line: &str) -> Result<(), ReplayError> {
        self.play_all(typed_moves(line))
    }
}

/// The moves of a typed or pasted line, without its move numbers and marks.
fn typed_moves(line: &str) -> Vec<String> {
    const SIGNS: [char; 2] = ['-', 'x'];
    let mut moves: Vec<String> = Vec::new();
    for word in line.split(|c: char| c.is_whitespace() || c == ',') {
        let unnumbered =
            word.rsplit_once('.').filter(|(number, _)| number.chars().all(|c| c == '.' || c.is_ascii_digit()));
        let word = unnumbered.map_or(word, |(_, rest)| rest).trim_end_matches(['!', '?']);
        match moves.last_mut() {
            // Printed games pad their moves, as in `1- 6`.
            Some(unfinished) if unfinished.ends_with(SIGNS) || word.starts_with(SIGNS) => unfinished.push_str(word),
            _ if word.is_empty() => {}
            _ => moves.push(word.to_owned()),
        }
    }
    moves
}
