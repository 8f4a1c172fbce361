//! FEN: read as people write it, written in one strict form.

use std::fmt;
use std::str::FromStr;

use crate::notation::excerpt;
use crate::{Piece, Position, Rank, SetupError, Side, Square};

/// Why a text is no FEN.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The text does not begin with `W:` or `B:`.
    #[error("the side to move is missing: a FEN begins with W: or B:, as in W:W31-50:B1-20")]
    NoTurn,
    /// One colour has no list, not even an empty one.
    #[error("{0}'s pieces are not listed (a side with no pieces is its letter alone, as in B:W21:B)")]
    NoList(Side),
    /// One colour has two lists.
    #[error("{0}'s pieces are listed twice")]
    TwoLists(Side),
    /// A number is no square.
    #[error("square {0} is outside 1-50")]
    OffBoard(String),
    /// A range runs downwards.
    #[error("the range {0}-{1} runs downwards")]
    FallingRange(Square, Square),
    /// lidraughts' mark for a victim that is still on the board.
    #[error("\"{0}\" marks a victim of an unfinished capture")]
    UnfinishedCapture(String),
    /// Something else is no square, range or field.
    #[error("\"{0}\" is not a square such as 32, a king such as K32 or a range such as 31-35")]
    Stray(String),
    /// The pieces make no position.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// Reads `W:W31-50:B1-20` with ranges, blanks, leading zeros, either letter case and any order, a closing dot, the
/// trailing `H` and `F` fields of lidraughts, and the `[FEN "..."]` tag around it.
impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let text = text.to_ascii_uppercase();
        let mut fields = unwrap_tag(&text).split(':').map(str::trim).filter(|field| !field.is_empty());
        let turn = match fields.next() {
            Some("W") => Side::White,
            Some("B") => Side::Black,
            _ => return Err(FenError::NoTurn),
        };
        let (mut listed, mut pieces) = ([false; 2], Vec::new());
        for field in fields.filter(|field| !is_counter(field)) {
            let side = field.chars().next().and_then(Side::from_letter).ok_or_else(|| stray(field))?;
            if std::mem::replace(&mut listed[side as usize], true) {
                return Err(FenError::TwoLists(side));
            }
            for item in field[1..].split(',').map(str::trim).filter(|item| !item.is_empty()) {
                let (rank, squares) = read_item(item)?;
                // More than 50 pieces must repeat a square, which the first 51 show.
                pieces.extend(squares.map(|square| (square, Piece { side, rank })).take(51 - pieces.len()));
            }
        }
        match Side::BOTH.into_iter().find(|&side| !listed[side as usize]) {
            Some(side) => Err(FenError::NoList(side)),
            None => Ok(Self::from_pieces(turn, pieces)?),
        }
    }
}

fn unwrap_tag(text: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || "\u{feff}\"'“”.".contains(c);
    let text = text.trim_matches(is_padding);
    let tag = text.strip_prefix('[').and_then(|tag| tag.trim_start().strip_prefix("FEN")?.strip_suffix(']'));
    tag.unwrap_or(text).trim_matches(is_padding)
}

fn is_counter(field: &str) -> bool {
    field.strip_prefix(['H', 'F']).is_some_and(|count| count.trim().bytes().all(|byte| byte.is_ascii_digit()))
}

fn read_item(item: &str) -> Result<(Rank, impl Iterator<Item = Square>), FenError> {
    if item.starts_with(['G', 'P']) {
        return Err(FenError::UnfinishedCapture(excerpt(item)));
    }
    let (rank, range) = item.strip_prefix('K').map_or((Rank::Man, item), |range| (Rank::King, range));
    let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
    let (first, last) = (read_square(first.trim(), item)?, read_square(last.trim(), item)?);
    if first > last {
        return Err(FenError::FallingRange(first, last));
    }
    Ok((rank, (first.number()..=last.number()).filter_map(Square::from_number)))
}

fn read_square(digits: &str, item: &str) -> Result<Square, FenError> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(stray(item));
    }
    digits.parse().ok().and_then(Square::from_number).ok_or_else(|| FenError::OffBoard(excerpt(digits)))
}

fn stray(text: &str) -> FenError {
    FenError::Stray(excerpt(text))
}

/// Writes White's list first and the squares ascending, with no ranges: `B:W21,K47:B`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.turn().letter())?;
        for side in Side::BOTH {
            write!(f, ":{}", side.letter())?;
            for (place, square) in self.pieces(side).into_iter().enumerate() {
                let comma = if place == 0 { "" } else { "," };
                let crown = if self.kings().contains(square) { "K" } else { "" };
                write!(f, "{comma}{crown}{square}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
