//! The types of the DXP messages.

use std::time::Duration;

use damier_board::{Bitboard, Move, Outcome, Position, Side, Square};

/// A DXP message. `parse` reads its wire format and `Display` writes it, both without the closing NUL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    GameRequest(GameRequest),
    GameAccept {
        name: String,
        answer: GameAnswer,
    },
    Move(MoveMessage),
    /// With `stop`, the sender wants no more games.
    GameEnd {
        reason: EndReason,
        stop: bool,
    },
    Chat(String),
    /// Asks to go back to the position in which `turn` is to play move `number`.
    BackRequest {
        number: u32,
        turn: Side,
    },
    BackAccept(BackAnswer),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRequest {
    /// The initiator's name.
    pub name: String,
    pub follower: Side,
    pub clock: TimeControl,
    pub start: Position,
}

/// The time of each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeControl {
    /// Time for `moves` moves, or for the whole game if that is 0. The time is sent as minutes in three characters.
    /// Every peer reads whole minutes; any other time is rounded down to a fraction such as `.05` or `2.5`.
    Period { time: Duration, moves: u32 },
    /// A clock with an increment, an extension of the protocol that few peers know.
    Fischer { time: Duration, increment: Duration },
}

/// The follower's answer to a game request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameAnswer {
    Accepted,
    UnknownVersion,
    Refused,
}

/// The result that a GAMEEND message claims, from its sender's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndReason {
    Unstated,
    SenderLoses,
    Draw,
    SenderWins,
}

impl EndReason {
    pub fn of(outcome: Outcome, sender: Side) -> Self {
        match outcome {
            Outcome::Draw => Self::Draw,
            Outcome::Win(side) if side == sender => Self::SenderWins,
            Outcome::Win(_) => Self::SenderLoses,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackAnswer {
    Accepted,
    Unsupported,
    Declined,
}

/// A move as a peer states it, which may not be legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveMessage {
    /// The time spent on the move. Peers report it too inaccurately to run a clock on.
    pub seconds: u32,
    pub origin: Square,
    pub target: Square,
    pub victims: Bitboard,
}

impl MoveMessage {
    pub fn new(mv: Move, spent: Duration) -> Self {
        let seconds = spent.as_secs_f64().round() as u32;
        Self { seconds, origin: mv.origin(), target: mv.target(), victims: mv.victims() }
    }

    /// The legal move that this message describes, if there is one.
    pub fn legal_in(&self, position: &Position) -> Option<Move> {
        let stated = (self.origin, self.target, self.victims);
        position.legal_moves().iter().copied().find(|mv| (mv.origin(), mv.target(), mv.victims()) == stated)
    }

    /// The move in Hub notation, for error messages.
    pub fn notation(&self) -> String {
        let squares = [self.origin, self.target].into_iter().chain(self.victims).map(|square| square.to_string());
        squares.collect::<Vec<_>>().join(if self.victims.any() { "x" } else { "-" })
    }
}
