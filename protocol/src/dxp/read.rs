//! Parses DXP messages.

use std::str::FromStr;
use std::time::Duration;

use damier_board::{Bitboard, Piece, Position, Rank, Side, Square};

use super::{BackAnswer, EndReason, GameAnswer, GameRequest, Message, MoveMessage, NAME_WIDTH, TimeControl};
use crate::hub::excerpt;

/// Why a message cannot be parsed. The variant gives the message's type, since each type needs its own reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DxpError {
    #[error("unknown message '{0}'")]
    UnknownType(String),
    #[error("game request of version '{0}', where only 01 is known")]
    Version(String),
    #[error("malformed game request: {0}")]
    GameRequest(String),
    #[error("malformed move: {0}")]
    Move(String),
    #[error("malformed take-back request: {0}")]
    BackRequest(String),
}

impl FromStr for Message {
    type Err = DxpError;

    fn from_str(text: &str) -> Result<Self, DxpError> {
        // Line endings are skipped, for a user who types messages by hand.
        let text = text.trim_start();
        let mut letters = text.chars();
        let (kind, body) = (letters.next(), letters.as_str());
        let mut fields = Fields(body.trim_end());
        match kind {
            Some(kind @ ('R' | 'F')) => match fields.take("version", 2).map_err(DxpError::GameRequest)? {
                "01" => fields.game_request(kind).map(Self::GameRequest).map_err(DxpError::GameRequest),
                version => Err(DxpError::Version(excerpt(version))),
            },
            Some('A') => Ok(game_accept(fields.0)),
            Some('M') => fields.move_message().map(Self::Move).map_err(DxpError::Move),
            Some('E') => Ok(game_end(body)),
            Some('C') => Ok(Self::Chat(body.to_owned())),
            Some('B') => fields.back_request().map_err(DxpError::BackRequest),
            Some('K') => Ok(Self::BackAccept(match fields.0 {
                "0" => BackAnswer::Accepted,
                "1" => BackAnswer::Unsupported,
                _ => BackAnswer::Declined,
            })),
            _ => Err(DxpError::UnknownType(excerpt(text))),
        }
    }
}

/// Parses GAMEACC. The answer is read from the end, since peers pad a non-ASCII name by bytes or by characters.
fn game_accept(body: &str) -> Message {
    let mut letters = body.chars();
    let answer = match letters.next_back() {
        Some('0') => GameAnswer::Accepted,
        Some('1') => GameAnswer::UnknownVersion,
        _ => GameAnswer::Refused,
    };
    Message::GameAccept { name: letters.as_str().trim().to_owned(), answer }
}

/// Parses GAMEEND. This never fails, because the peer has left the game whatever the fields hold.
fn game_end(body: &str) -> Message {
    let mut codes = body.chars();
    let reason = match codes.next() {
        Some('1') => EndReason::SenderLoses,
        Some('2') => EndReason::Draw,
        Some('3') => EndReason::SenderWins,
        _ => EndReason::Unstated,
    };
    Message::GameEnd { reason, stop: codes.next() == Some('1') }
}

/// A cursor over the fields that are still to be read. Its methods return errors as messages.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    fn game_request(mut self, kind: char) -> Result<GameRequest, String> {
        let name = self.name(if kind == 'F' { 12 } else { 6 })?;
        let follower = self.side("follower's colour")?;
        let clock = if kind == 'F' {
            TimeControl::Fischer { time: self.time("seconds", 6, 1.0)?, increment: self.time("increment", 6, 1.0)? }
        } else {
            TimeControl::Period { time: self.time("minutes", 3, 60.0)?, moves: self.number("moves", 3)? }
        };
        let start = self.read("start", 1, |letter| ["A", "B"].contains(&letter).then_some(letter))?;
        let start = if start == "A" { Position::START } else { self.position()? };
        self.end(GameRequest { name, follower, clock, start })
    }

    /// Some peers pad a name to 32 bytes and some to 32 characters: the length of the rest tells which.
    fn name(&mut self, clock_width: usize) -> Result<String, String> {
        let lengths = [2, 53].map(|rest| NAME_WIDTH + clock_width + rest);
        let by_bytes = self.0.get(..NAME_WIDTH).filter(|_| lengths.contains(&self.0.len()));
        let width = by_bytes.map_or(NAME_WIDTH, |name| name.chars().count());
        Ok(self.take("name", width)?.trim().to_owned())
    }

    fn position(&mut self) -> Result<Position, String> {
        let turn = self.side("side to move")?;
        let mut pieces = Vec::new();
        for (square, letter) in Bitboard::ALL.into_iter().zip(self.take("position", 50)?.chars()) {
            let side = match letter {
                'e' => continue,
                'w' | 'W' => Side::White,
                'z' | 'Z' => Side::Black,
                _ => return Err(format!("square {square} holds {letter:?}, which is none of w, z, W, Z and e")),
            };
            pieces.push((square, Piece { side, rank: if letter.is_uppercase() { Rank::King } else { Rank::Man } }));
        }
        Position::from_pieces(turn, pieces).map_err(|error| error.to_string())
    }

    fn move_message(mut self) -> Result<MoveMessage, String> {
        let (seconds, origin, target) = (self.number("seconds", 4)?, self.square("origin")?, self.square("target")?);
        let count = self.number("number of victims", 2)?;
        let victims: Bitboard = (0..count).map(|_| self.square("victim")).collect::<Result<_, _>>()?;
        if victims.count() != count {
            return Err("a victim is listed twice".to_owned());
        }
        self.end(MoveMessage { seconds, origin, target, victims })
    }

    fn back_request(mut self) -> Result<Message, String> {
        let (number, turn) = (self.number("move number", 3)?, self.side("side to move")?);
        self.end(Message::BackRequest { number, turn })
    }

    fn side(&mut self, field: &str) -> Result<Side, String> {
        self.read(field, 1, |letter| match letter {
            "W" => Some(Side::White),
            "Z" => Some(Side::Black),
            _ => None,
        })
    }

    fn square(&mut self, field: &str) -> Result<Square, String> {
        self.read(field, 2, |digits| Square::from_number(digits.trim().parse().ok()?))
    }

    fn number(&mut self, field: &str, width: usize) -> Result<u32, String> {
        self.read(field, width, |digits| digits.trim().parse().ok())
    }

    fn time(&mut self, field: &str, width: usize, unit_seconds: f64) -> Result<Duration, String> {
        self.read(field, width, |text| {
            let is_decimal = text.trim().chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',');
            let units: f64 = text.trim().replace(',', ".").parse().ok().filter(|_| is_decimal)?;
            Some(Duration::from_millis((units * unit_seconds * 1000.0).round() as u64))
        })
    }

    fn read<T>(&mut self, field: &str, width: usize, value: impl Fn(&'a str) -> Option<T>) -> Result<T, String> {
        let text = self.take(field, width)?;
        value(text).ok_or_else(|| format!("'{}' is not valid as the {field}", excerpt(text)))
    }

    fn take(&mut self, field: &str, width: usize) -> Result<&'a str, String> {
        let mut ends = self.0.char_indices().map(|(start, _)| start).chain([self.0.len()]);
        let end = ends.nth(width).ok_or_else(|| format!("it ends before the {field} is complete"))?;
        let text;
        (text, self.0) = self.0.split_at(end);
        Ok(text)
    }

    fn end<T>(self, message: T) -> Result<T, String> {
        if self.0.is_empty() { Ok(message) } else { Err(format!("'{}' follows the last field", excerpt(self.0))) }
    }
}
