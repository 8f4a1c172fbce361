//! Writes DXP messages. A value that is too large for its field is clamped or cut, so the widths never change.

use std::fmt::{self, Write};
use std::time::Duration;

use damier_board::{Bitboard, Piece, Position, Rank, Side, Variant};

use super::{GameRequest, MAX_CHARACTERS, Message, MoveMessage, NAME_WIDTH, TimeControl};

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GameRequest(request) => write_request(f, request),
            Self::GameAccept { name, answer } => write!(f, "A{:NAME_WIDTH$.NAME_WIDTH$}{}", ascii(name), *answer as u8),
            Self::Move(mv) => write_move(f, mv),
            Self::GameEnd { reason, stop } => write!(f, "E{}{}", *reason as u8, u8::from(*stop)),
            Self::Chat(text) => write!(f, "C{:.*}", MAX_CHARACTERS - 1, ascii(text)),
            Self::BackRequest { number, turn } => write!(f, "B{:03}{}", number.min(&999), letter(*turn)),
            Self::BackAccept(answer) => write!(f, "K{}", *answer as u8),
        }
    }
}

fn write_request(f: &mut fmt::Formatter<'_>, request: &GameRequest) -> fmt::Result {
    let (kind, clock) = match request.clock {
        TimeControl::Period { time, moves } => ('R', format!("{}{:03}", decimal(time, 60, 3), moves.min(999))),
        TimeControl::Fischer { time, increment } => ('F', decimal(time, 1, 6) + &decimal(increment, 1, 6)),
    };
    write!(f, "{kind}01{:NAME_WIDTH$.NAME_WIDTH$}{}{clock}", ascii(&request.name), letter(request.follower))?;
    if request.start.with_variant(Variant::Normal) == Position::START {
        return f.write_char('A');
    }
    write!(f, "B{}", letter(request.start.turn()))?;
    Bitboard::ALL.into_iter().try_for_each(|square| {
        f.write_char(match request.start.piece_at(square) {
            None => 'e',
            Some(Piece { side, rank: Rank::King }) => letter(side),
            Some(Piece { side, rank: Rank::Man }) => letter(side).to_ascii_lowercase(),
        })
    })
}

fn write_move(f: &mut fmt::Formatter<'_>, mv: &MoveMessage) -> fmt::Result {
    write!(f, "M{:04}{:02}{:02}{:02}", mv.seconds.min(9999), mv.origin, mv.target, mv.victims.count())?;
    mv.victims.into_iter().try_for_each(|victim| write!(f, "{victim:02}"))
}

/// A time in `width` characters, with as many of its first three decimals as fit.
fn decimal(time: Duration, unit_seconds: u128, width: usize) -> String {
    let thousandths = time.as_millis() / unit_seconds;
    let whole = (thousandths / 1000).min(10_u128.pow(width as u32) - 1);
    let text = format!("{whole}.{:03}", thousandths % 1000);
    let text = format!("{:.width$}", text.trim_start_matches('0'));
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    format!("{text:0>width$}")
}

fn letter(side: Side) -> char {
    if side == Side::White { 'W' } else { 'Z' }
}

fn ascii(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii() || c.is_control(), "?")
}
