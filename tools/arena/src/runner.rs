//! One run of a match, from starting the engines to writing the reports.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::config::{EngineConfig, MatchConfig};
use crate::engine::EngineLog;
use crate::error::MatchError;
use crate::game::EngineSlot;
use crate::limits::Limits;
use crate::openings::Openings;
use crate::record::GameRecord;
use crate::referee::{Adjudicator, Conditions, Referee};
use crate::scoreboard::Scoreboard;
use crate::shard::Shard;
use crate::spec::EngineSpec;
use crate::stats::Sprt;
use crate::store::{MatchFiles, Store};
use crate::workers;

pub struct MatchOptions {
    /// The engines, of which there are at least two.
    pub engines: Vec<EngineSpec>,
    /// The limits for the engines that have none of their own.
    pub limits: Limits,
    /// The number of games in each pairing.
    pub games: u64,
    /// Whether only the first engine plays each other one, in place of a round robin.
    pub gauntlet: bool,
    pub openings: Openings,
    pub conditions: Conditions,
    pub adjudicator: Option<Box<Adjudicator<'static>>>,
    /// The test that can end the match early. It needs exactly two engines.
    pub sprt: Option<Sprt>,
    pub shard: Shard,
    pub concurrency: usize,
    /// How long an engine may take over anything that no time control limits.
    pub timeout: Duration,
    pub files: MatchFiles,
}

#[derive(Clone, Copy)]
pub enum MatchEvent<'a> {
    /// The engines have started, and the scoreboard has the games of earlier runs.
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

/// Plays until the match is over or `stop` is set, and reports each event to `observe`.
pub fn play(
    options: &MatchOptions,
    stop: &AtomicBool,
    mut observe: impl FnMut(MatchEvent, &Scoreboard),
) -> Result<Scoreboard, MatchError> {
    let open_log = |path| EngineLog::append_to(path).map_err(MatchError::file(path));
    let mut log_path = options.files.log.as_deref();
    let log = log_path.map(open_log).transpose()?.unwrap_or_default();
    let mut slots = options.slots(stop, &log)?;
    let config = options.config(identify(&mut slots[0])?);
    let mut store = Store::open(&options.files, config.clone(), options.shard)?;
    observe(MatchEvent::Started { state: store.state_path() }, &store.scoreboard);

    let played: HashSet<u64> = store.scoreboard.games.keys().copied().collect();
    let schedule = config.schedule(options.shard).filter(|scheduled| !played.contains(&scheduled.number));
    let referee = Referee { conditions: &options.conditions, adjudicator: options.adjudicator.as_deref() };
    stop.fetch_or(store.scoreboard.is_finished(), Ordering::Relaxed);
    let mut log_failure =
        || log.failure().and_then(|cause| Some(MatchEvent::LogFailed { path: log_path.take()?, cause }));
    let outcome = workers::run(slots, schedule, (referee, &options.openings), stop, |game| {
        store.add(game)?;
        stop.fetch_or(store.scoreboard.is_finished(), Ordering::Relaxed);
        observe(MatchEvent::Finished(game), &store.scoreboard);
        log_failure().inspect(|&event| observe(event, &store.scoreboard));
        Ok(())
    });
    log_failure().inspect(|&event| observe(event, &store.scoreboard));
    outcome.and(store.close())
}

impl MatchOptions {
    /// For each worker, a slot for every engine.
    fn slots<'a>(&'a self, stop: &'a AtomicBool, log: &EngineLog) -> Result<Vec<Vec<EngineSlot<'a>>>, MatchError> {
        let slot = |worker: usize, number: usize, spec: &'a EngineSpec| {
            let refuse = |cause| MatchError::Engine { engine: spec.label(), cause: format!("cannot play: {cause}") };
            let limits = spec.resolve(self.limits, self.concurrency).map_err(refuse)?;
            let log = log.labelled(format!("engine{number}/{worker}"));
            Ok(EngineSlot::new(spec, limits, &self.conditions, self.timeout, stop, log))
        };
        let worker = |worker| (1..).zip(&self.engines).map(|(number, spec)| slot(worker, number, spec)).collect();
        (1..=self.concurrency.max(1)).map(worker).collect()
    }

    fn config(&self, engines: Vec<EngineConfig>) -> MatchConfig {
        let (openings, conditions) = (self.openings.signature(), self.conditions.clone());
        MatchConfig { engines, games: self.games, gauntlet: self.gauntlet, openings, conditions, sprt: self.sprt }
    }
}

/// Starts each engine once, so that one that cannot start is found before any game.
fn identify(slots: &mut [EngineSlot]) -> Result<Vec<EngineConfig>, MatchError> {
    let mut names = HashSet::new();
    if let Some(name) = slots.iter().filter_map(|slot| slot.spec.name.clone()).find(|name| !names.insert(name.clone()))
    {
        return Err(MatchError::SameName(name));
    }
    let mut engines = Vec::new();
    for slot in slots {
        let (identity, spec) = (slot.identify()?, slot.spec);
        // Only the first two engines stay running, since they play the first game.
        if engines.len() >= 2 {
            slot.shut_down();
        }
        let own_name = if identity.is_empty() { spec.short_label() } else { identity.clone() };
        engines.push(EngineConfig {
            name: spec.name.clone().unwrap_or_else(|| unique_name(&own_name, &mut names)),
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

fn unique_name(name: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..=taken.len() + 1).map(|number| format!("{name} #{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}
