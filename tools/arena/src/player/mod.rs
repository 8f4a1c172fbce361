//! Engines as the referee sees them, whatever they speak.

mod dxp;
mod hub;
mod log;
mod os;
mod process;
mod timer;

use std::time::Duration;

use damier_board::{Game, Move, Outcome, Side};
pub use log::EngineLog;
pub use timer::Timer;

use crate::game::Clock;
use crate::limits::Seconds;
use crate::record::SearchInfo;
use crate::{Conditions, EngineSpec, Limits};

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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// Not the engine's: the match is being stopped.
    #[error("the match was stopped")]
    Stopped,
    #[error("{0}")]
    Crash(String),
    #[error("it gave no answer within {} s", Seconds(*.0))]
    Late(Duration),
    #[error("it flooded its output")]
    Flood,
    #[error("{0}")]
    Illegal(String),
    /// It cannot be started, or will not play on these terms.
    #[error("{0}")]
    Refusal(String),
}

pub fn start(
    spec: &EngineSpec,
    limits: &Limits,
    conditions: &Conditions,
    log: EngineLog,
    timer: &mut Timer,
) -> Result<Box<dyn Player>, Fault> {
    Ok(match spec.dxp_link() {
        Some(link) => Box::new(dxp::DxpPlayer::start(spec, &link, log, timer)?),
        None => Box::new(hub::HubPlayer::start(spec, limits, conditions, log, timer)?),
    })
}

/// An engine's words, short and harmless to a terminal.
fn printable(text: &str) -> String {
    const MAX_CHARACTERS: usize = 160;
    text.trim().chars().take(MAX_CHARACTERS).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

fn quotable(text: &str) -> String {
    format!("\"{}\"", printable(text))
}
