//! What a match asks of an engine, whatever its protocol.

use damier_board::{Game, Move, Outcome, Side};

use super::fault::Fault;
use super::timer::Timer;
use crate::clock::Clock;
use crate::record::SearchInfo;

/// A connection to a running engine. After a [`Fault`] it cannot be used again. Dropping it kills the engine.
pub trait EngineClient: Send {
    /// The name that the engine gives itself, which may be empty.
    fn identity(&self) -> &str;
    fn start_game(&mut self, game: &Game, side: Side, clock: &Clock, timer: &mut Timer) -> Result<(), Fault>;
    fn go(&mut self, game: &Game, clock: &Clock, timer: &mut Timer) -> Result<Action, Fault>;
    fn end_game(&mut self, outcome: Outcome, side: Side, timer: &mut Timer) -> Result<(), Fault>;
    /// Asks the engine to exit, and gives it time to do so.
    fn quit(self: Box<Self>);
}

pub enum Action {
    /// A legal move.
    Move(Move, SearchInfo),
    /// A resignation, or a claim of a draw or a win, in place of a move.
    Claim(Outcome),
}
