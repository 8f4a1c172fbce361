//! One run of a match, from starting the engines to writing the reports.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::error::MatchError;
use crate::game::EngineSlot;
use crate::limits::Limits;
use crate::openings::Openings;
use crate::plan::{EngineConfig, Plan};
use crate::player::EngineLog;
use crate::record::GameRecord;
use crate::referee::{Adjudicator, Conditions, Referee};
use crate::runner;
use crate::scoreboard::Scoreboard;
use crate::shard::Shard;
use crate::spec::EngineSpec;
use crate::stats::Sprt;
use crate::store::{Files, Store};

pub struct Setup {
    /// Two or more.
    pub engines: Vec<EngineSpec>,
    /// For the engines that have none of their own.
    pub limits: Limits,
    /// Between each two engines that meet.
    pub games: u64,
    /// The first engine meets each other one, in place of all meeting all.
    pub gauntlet: bool,
    pub openings: Openings,
    pub conditions: Conditions,
    pub adjudicator: Option<Box<Adjudicator<'static>>>,
    /// For two engines only.
    pub sprt: Option<Sprt>,
    pub shard: Shard,
    pub concurrency: usize,
    /// How long an engine may take over anything that no time control limits.
    pub timeout: Duration,
    pub files: Files,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The engines run, and the scoreboard has the games of earlier runs.
    Started {
        state: &'a Path,
    },
    Finished(&'a GameRecord),
    /// The log cannot be written any more, and the match goes on without it.
    LogFailed {
        path: &'a Path,
        cause: &'a io::Error,
    },
}

/// Plays until the match is over or `stop` is raised, and tells `observe` how it goes.
pub fn play(
    setup: &Setup,
    stop: &AtomicBool,
    mut observe: impl FnMut(Event, &Scoreboard),
) -> Result<Scoreboard, MatchError> {
    let open_log = |path| EngineLog::append_to(path).map_err(MatchError::file(path));
    let mut log_path = setup.files.log.as_deref();
    let log = log_path.map(open_log).transpose()?.unwrap_or_default();
    let mut workers = setup.workers(stop, &log)?;
    let plan = setup.plan(introduce(&mut workers[0])?);
    let mut store = Store::open(&setup.files, plan.clone(), setup.shard)?;
    observe(Event::Started { state: store.state_path() }, &store.board);

    let played: HashSet<u64> = store.board.games.keys().copied().collect();
    let schedule = plan.schedule(setup.shard).filter(|scheduled| !played.contains(&scheduled.number));
    let referee = Referee { conditions: &setup.conditions, adjudicator: setup.adjudicator.as_deref() };
    stop.fetch_or(store.board.is_finished(), Ordering::Relaxed);
    let mut log_failure = || log.failure().and_then(|cause| Some(Event::LogFailed { path: log_path.take()?, cause }));
    let outcome = runner::run(workers, schedule, (referee, &setup.openings), stop, |game| {
        store.add(game)?;
        stop.fetch_or(store.board.is_finished(), Ordering::Relaxed);
        [Event::Finished(game)].into_iter().chain(log_failure()).for_each(|event| observe(event, &store.board));
        Ok(())
    });
    if let Some(event) = log_failure() {
        observe(event, &store.board);
    }
    let board = store.close();
    outcome.and(board)
}

impl Setup {
    /// For each worker, a slot for every engine.
    fn workers<'a>(&'a self, stop: &'a AtomicBool, log: &EngineLog) -> Result<Vec<Vec<EngineSlot<'a>>>, MatchError> {
        let slot = |worker: usize, number: usize, spec: &'a EngineSpec| {
            let unfit = |cause| MatchError::Engine { engine: spec.label(), cause: format!("cannot play: {cause}") };
            let limits = spec.resolve(self.limits, self.concurrency).map_err(unfit)?;
            let log = log.of(format!("engine{number}/{worker}"));
            Ok(EngineSlot::new(spec, limits, &self.conditions, self.timeout, stop, log))
        };
        let worker = |worker| (1..).zip(&self.engines).map(|(number, spec)| slot(worker, number, spec)).collect();
        (1..=self.concurrency.max(1)).map(worker).collect()
    }

    fn plan(&self, engines: Vec<EngineConfig>) -> Plan {
        let (openings, conditions) = (self.openings.signature(), self.conditions.clone());
        Plan { engines, games: self.games, gauntlet: self.gauntlet, openings, conditions, sprt: self.sprt }
    }
}

/// Starts each engine once, so that one that cannot start is found before any game.
fn introduce(slots: &mut [EngineSlot]) -> Result<Vec<EngineConfig>, MatchError> {
    let mut names = HashSet::new();
    if let Some(twice) = slots.iter().filter_map(|slot| slot.spec.name.clone()).find(|name| !names.insert(name.clone()))
    {
        return Err(MatchError::SameName(twice));
    }
    let mut engines = Vec::new();
    for slot in slots {
        let (identity, spec) = (slot.introduce()?, slot.spec);
        // The first two engines play the first game.
        if engines.len() >= 2 {
            slot.rest();
        }
        let own_name = if identity.is_empty() { spec.short_label() } else { identity.clone() };
        engines.push(EngineConfig {
            name: spec.name.clone().unwrap_or_else(|| unique(&own_name, &mut names)),
            identity,
            command: spec.command.clone(),
            dir: spec.dir.as_ref().map(|dir| dir.to_string_lossy().into_owned()),
            params: spec.params.clone(),
            chat: spec.chat.clone(),
            trust_claims: spec.trusts_claims,
            limits: slot.limits,
        });
    }
    Ok(engines)
}

fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..=taken.len() + 1).map(|number| format!("{name} #{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}
