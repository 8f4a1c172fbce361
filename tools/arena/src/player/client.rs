//! What a match asks of an engine, whatever its protocol.

use damier_board::{Game, Move, Outcome, Side};

use super::fault::Fault;
use super::timer::Timer;
use crate::clock::Clock;
use crate::record::SearchInfo;

/// A running engine. After a [`Fault`] it is of no more use, and dropping it kills it.
pub trait Player: Send {
    /// The name that the engine gives itself, which may be empty.
    fn identity(&self) -> &str;
    fn begin(&mut self, game: &Game, side: Side, clock: &Clock, timer: &mut Timer) -> Result<(), Fault>;
    fn think(&mut self, game: &Game, clock: &Clock, timer: &mut Timer) -> Result<Answer, Fault>;
    fn end(&mut self, outcome: Outcome, side: Side, timer: &mut Timer) -> Result<(), Fault>;
    /// Lets the engine leave in good order.
    fn dismiss(self: Box<Self>);
}

pub enum Answer {
    /// A legal move.
    Move(Move, SearchInfo),
    /// In place of a move, the result that the engine asks for.
    Claim(Outcome),
}
