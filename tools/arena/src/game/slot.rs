//! An engine's place at one worker's table: it is started when needed, and again after a fault.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use damier_board::{Game, Outcome, Side};

use crate::clock::Clock;
use crate::error::MatchError;
use crate::limits::Limits;
use crate::player::{self, Answer, EngineLog, Fault, Player, Timer};
use crate::referee::Conditions;
use crate::spec::EngineSpec;

/// An engine may be killed between games or as it starts, through no fault of its own.
const ATTEMPTS: u32 = 5;

pub struct EngineSlot<'a> {
    pub spec: &'a EngineSpec,
    pub limits: Limits,
    conditions: &'a Conditions,
    timeout: Duration,
    stop: &'a AtomicBool,
    log: EngineLog,
    player: Option<Box<dyn Player>>,
}

impl<'a> EngineSlot<'a> {
    pub fn new(
        spec: &'a EngineSpec,
        limits: Limits,
        conditions: &'a Conditions,
        timeout: Duration,
        stop: &'a AtomicBool,
        log: EngineLog,
    ) -> Self {
        Self { spec, limits, conditions, timeout, stop, log, player: None }
    }

    /// Starts the engine, and returns the name that it gives itself.
    pub fn introduce(&mut self) -> Result<String, MatchError> {
        self.insist("cannot start", |player, _| Ok(player.identity().to_owned()))
    }

    pub(super) fn begin(&mut self, game: &Game, side: Side, clock: &Clock) -> Result<(), MatchError> {
        self.insist("cannot begin a game", |player, timer| player.begin(game, side, clock, timer))
    }

    /// The answer and the time that it took. An engine at fault is killed.
    pub(super) fn think(&mut self, game: &Game, clock: &Clock) -> Result<(Answer, Duration), Fault> {
        let mut player = self.player.take().ok_or(Fault::Stopped)?;
        let mut timer = Timer::start(clock.allowance().unwrap_or(self.timeout), self.stop);
        let answer = player.think(game, clock, &mut timer)?;
        self.player = Some(player);
        Ok((answer, timer.spent()))
    }

    pub(super) fn end(&mut self, outcome: Outcome, side: Side) {
        self.player.take_if(|player| player.end(outcome, side, &mut Timer::start(self.timeout, self.stop)).is_err());
    }

    /// Frees the engine's memory until it is needed again. One that someone else runs could not be brought back.
    pub fn rest(&mut self) {
        if let Some(player) = self.player.take_if(|_| !self.spec.command.is_empty()) {
            player.dismiss();
        }
    }

    fn insist<T>(
        &mut self,
        failure: &str,
        mut step: impl FnMut(&mut dyn Player, &mut Timer) -> Result<T, Fault>,
    ) -> Result<T, MatchError> {
        let mut attempts_left = ATTEMPTS;
        loop {
            attempts_left -= 1;
            let (was_running, mut timer) = (self.player.is_some(), Timer::start(self.timeout, self.stop));
            let start = || player::start(self.spec, &self.limits, self.conditions, self.log.clone(), &mut timer);
            let attempt = self.player.take().map_or_else(start, Ok).and_then(|mut player| {
                let result = step(player.as_mut(), &mut Timer::start(self.timeout, self.stop))?;
                self.player = Some(player);
                Ok(result)
            });
            match attempt {
                Ok(result) => return Ok(result),
                Err(Fault::Stopped) => return Err(MatchError::Interrupted),
                Err(fault) if attempts_left > 0 && (was_running || matches!(fault, Fault::Crash(_))) => {}
                Err(fault) => {
                    return Err(MatchError::Engine { engine: self.spec.label(), cause: format!("{failure}: {fault}") });
                }
            }
        }
    }
}

impl Drop for EngineSlot<'_> {
    fn drop(&mut self) {
        self.rest();
    }
}
