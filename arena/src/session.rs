//! One run of a match, from starting the engines to writing the reports.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::openings::Openings;
use crate::plan::{Entrant, Plan};
use crate::player::Transcript;
use crate::referee::{Referee, Seat};
use crate::stats::Sprt;
use crate::store::Store;
use crate::{Adjudicator, Conditions, EngineSpec, Files, GameRecord, Limits, MatchError, Scoreboard, Shard, runner};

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
    pub adjudicator: Option<Box<Adjudicator>>,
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
}

/// Plays until the match is over or `stop` is raised, and tells `observe` how it goes.
pub fn play(
    setup: &Setup,
    stop: &AtomicBool,
    mut observe: impl FnMut(Event, &Scoreboard),
) -> Result<Scoreboard, MatchError> {
    setup.files.check(&[])?;
    let mut tables = setup.tables(stop)?;
    let plan = setup.plan(introduce(&mut tables[0])?);
    let mut store = Store::open(&setup.files, plan.clone(), setup.shard)?;
    observe(Event::Started { state: store.state_path() }, &store.board);

    let played: HashSet<u64> = store.board.games.keys().copied().collect();
    let fixtures = plan.fixtures(setup.shard).filter(|fixture| !played.contains(&fixture.number));
    let referee = Referee { conditions: &setup.conditions, adjudicator: setup.adjudicator.as_deref() };
    stop.fetch_or(store.board.is_finished(), Ordering::Relaxed);
    let outcome = runner::run(tables, fixtures, (referee, &setup.openings), stop, |game| {
        store.add(game)?;
        stop.fetch_or(store.board.is_finished(), Ordering::Relaxed);
        observe(Event::Finished(game), &store.board);
        Ok(())
    });
    let board = store.close();
    outcome.and(board)
}

impl Setup {
    /// For each worker, a seat for every engine.
    fn tables<'a>(&'a self, stop: &'a AtomicBool) -> Result<Vec<Vec<Seat<'a>>>, MatchError> {
        let open_log = |path| Transcript::append_to(path).map_err(MatchError::file(path));
        let log = self.files.log.as_deref().map(open_log).transpose()?.unwrap_or_default();
        let seat = |table: usize, number: usize, spec: &'a EngineSpec| {
            let unfit = |cause| MatchError::Engine { engine: spec.label(), cause: format!("cannot play: {cause}") };
            let limits = spec.resolve(self.limits, self.concurrency).map_err(unfit)?;
            Ok(Seat::new(spec, limits, self.timeout, stop, log.of(format!("engine{number}/{table}"))))
        };
        let table = |table| (1..).zip(&self.engines).map(|(number, spec)| seat(table, number, spec)).collect();
        (1..=self.concurrency.max(1)).map(table).collect()
    }

    fn plan(&self, engines: Vec<Entrant>) -> Plan {
        let (openings, conditions) = (self.openings.signature(), self.conditions.clone());
        Plan { engines, games: self.games, gauntlet: self.gauntlet, openings, conditions, sprt: self.sprt }
    }
}

/// Starts each engine once, so that one that cannot start is found before any game.
fn introduce(seats: &mut [Seat]) -> Result<Vec<Entrant>, MatchError> {
    let mut names = HashSet::new();
    if let Some(twice) = seats.iter().filter_map(|seat| seat.spec.name.clone()).find(|name| !names.insert(name.clone()))
    {
        return Err(MatchError::SameName(twice));
    }
    let mut entrants = Vec::new();
    for seat in seats {
        let (identity, spec) = (seat.introduce()?, seat.spec);
        // The first two engines play the first game.
        if entrants.len() >= 2 {
            seat.rest();
        }
        let own_name = if identity.is_empty() { spec.short_label() } else { identity.clone() };
        entrants.push(Entrant {
            name: spec.name.clone().unwrap_or_else(|| unique(&own_name, &mut names)),
            identity,
            command: spec.command.clone(),
            dir: spec.dir.as_ref().map(|dir| dir.to_string_lossy().into_owned()),
            params: spec.params.clone(),
            chat: spec.chat.clone(),
            trust_claims: spec.trusts_claims,
            limits: seat.limits,
        });
    }
    Ok(entrants)
}

fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..=taken.len() + 1).map(|number| format!("{name} #{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}
