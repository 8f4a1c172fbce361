//! The 51-letter positions of the Hub protocol.

use crate::{Bitboard, Piece, Position, Rank, SetupError, Side, Square};

/// Why a text is not a valid Hub position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HubPositionError {
    /// The text has this many letters instead of 51.
    #[error("a position has 51 letters, not {0}")]
    Length(usize),
    /// The first letter is not a side to move.
    #[error("the side to move is W or B, not {0:?}")]
    Turn(char),
    /// A square's letter is not one of the five allowed.
    #[error("square {0} holds {1:?}, which is none of w, b, W, B and e")]
    Letter(Square, char),
    /// The pieces do not form a valid position.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl Position {
    /// Reads the side to move (`W` or `B`), then squares 1-50 as `w` `b` (men), `W` `B` (kings) or `e` (empty).
    ///
    /// The position is of the normal game. Use [`with_variant`](Self::with_variant) for another variant.
    pub fn from_hub(text: &str) -> Result<Self, HubPositionError> {
        let length = text.chars().count();
        let mut letters = text.chars();
        let first = letters.next().filter(|_| length == 51).ok_or(HubPositionError::Length(length))?;
        let turn = Side::from_letter(first).ok_or(HubPositionError::Turn(first))?;
        let mut pieces = Vec::new();
        for (square, letter) in Bitboard::ALL.into_iter().zip(letters).filter(|&(_, letter)| letter != 'e') {
            let side = Side::from_letter(letter).ok_or(HubPositionError::Letter(square, letter))?;
            pieces.push((square, Piece { side, rank: if letter.is_uppercase() { Rank::King } else { Rank::Man } }));
        }
        Ok(Self::from_pieces(turn, pieces)?)
    }

    /// The 51 letters that [`from_hub`](Self::from_hub) reads.
    pub fn to_hub(&self) -> String {
        let letters = Bitboard::ALL.into_iter().map(|square| match self.piece_at(square) {
            None => 'e',
            Some(Piece { side, rank: Rank::King }) => side.letter(),
            Some(Piece { side, rank: Rank::Man }) => side.letter().to_ascii_lowercase(),
        });
        std::iter::once(self.turn().letter()).chain(letters).collect()
    }
}
