//! One worker's instance of an engine, which is started when needed and restarted after a fault.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use damier_board::{Game, Outcome, Side};

use crate::clock::Clock;
use crate::engine::{self, Action, EngineClient, EngineLog, Fault, Timer};
use crate::error::MatchError;
use crate::limits::Limits;
use crate::referee::Conditions;
use crate::spec::EngineSpec;

/// How many times starting an engine or a game is tried, since something else may have killed the process.
const MAX_ATTEMPTS: u32 = 5;

pub struct EngineSlot<'a> {
    pub spec: &'a EngineSpec,
    pub limits: Limits,
    conditions: &'a Conditions,
    timeout: Duration,
    stop: &'a AtomicBool,
    log: EngineLog,
    client: Option<Box<dyn EngineClient>>,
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
        Self { spec, limits, conditions, timeout, stop, log, client: None }
    }

    /// Starts the engine, and returns the name that it gives itself.
    pub fn identify(&mut self) -> Result<String, MatchError> {
        self.with_retries("cannot start", |client, _| Ok(client.identity().to_owned()))
    }

    pub(super) fn start_game(&mut self, game: &Game, side: Side, clock: &Clock) -> Result<(), MatchError> {
        self.with_retries("cannot begin a game", |client, timer| client.start_game(game, side, clock, timer))
    }

    /// Asks for a move, and returns the reply and the time that it took. An engine at fault is killed.
    pub(super) fn go(&mut self, game: &Game, clock: &Clock) -> Result<(Action, Duration), Fault> {
        let mut client = self.client.take().ok_or(Fault::Stopped)?;
        let mut timer = Timer::start(clock.time_limit().unwrap_or(self.timeout), self.stop);
        let answer = client.go(game, clock, &mut timer)?;
        self.client = Some(client);
        Ok((answer, timer.spent()))
    }

    pub(super) fn end_game(&mut self, outcome: Outcome, side: Side) {
        self.client
            .take_if(|client| client.end_game(outcome, side, &mut Timer::start(self.timeout, self.stop)).is_err());
    }

    /// Quits the engine to free its memory. An engine with no command stays connected, since we could not restart it.
    pub fn shut_down(&mut self) {
        if let Some(client) = self.client.take_if(|_| !self.spec.command.is_empty()) {
            client.quit();
        }
    }

    fn with_retries<T>(
        &mut self,
        failure: &str,
        mut step: impl FnMut(&mut dyn EngineClient, &mut Timer) -> Result<T, Fault>,
    ) -> Result<T, MatchError> {
        let mut attempts_left = MAX_ATTEMPTS;
        loop {
            attempts_left -= 1;
            let (was_running, mut timer) = (self.client.is_some(), Timer::start(self.timeout, self.stop));
            let start = || engine::start(self.spec, &self.limits, self.conditions, self.log.clone(), &mut timer);
            let attempt = self.client.take().map_or_else(start, Ok).and_then(|mut client| {
                let result = step(client.as_mut(), &mut Timer::start(self.timeout, self.stop))?;
                self.client = Some(client);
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
        self.shut_down();
    }
}
