//! Warnings that go with the results: unequal limits, unequal time used, and repeated games.

use std::time::Duration;

use crate::config::EngineConfig;
use crate::limits::Seconds;
use crate::scoreboard::Scoreboard;

/// The notes that depend only on the settings, and so can be shown before the first game.
pub fn notes_on_settings(scoreboard: &Scoreboard) -> Vec<String> {
    let engines = &scoreboard.config.engines;
    unequal_limits(engines).into_iter().chain(engines.iter().filter_map(misread_move_time)).collect()
}

pub fn notes(scoreboard: &Scoreboard) -> Vec<String> {
    notes_on_settings(scoreboard).into_iter().chain(unequal_time(scoreboard)).chain(repeats(scoreboard)).collect()
}

fn unequal_limits(engines: &[EngineConfig]) -> Option<String> {
    engines.iter().find(|engine| engine.limits != engines[0].limits)?;
    let each: Vec<_> = engines.iter().map(|engine| format!("{} has {}", engine.name, engine.limits)).collect();
    Some(format!("unequal limits: {}", each.join("; ")))
}

fn misread_move_time(engine: &EngineConfig) -> Option<String> {
    let is_gwd = engine.identity.to_ascii_lowercase().starts_with("gwd");
    let time = engine.limits.move_time.filter(|time| is_gwd && time.subsec_nanos() > 0)?;
    let effect = if time.as_secs() == 0 { ", at which it aborts" } else { "" };
    Some(format!(
        "unequal time: GWD reads only whole seconds in a move time, so {} takes {} s for {} s{effect}",
        engine.name,
        Seconds(time),
        time.as_secs()
    ))
}

fn unequal_time(scoreboard: &Scoreboard) -> Option<String> {
    const MIN_RATIO: f64 = 1.2;
    // A smaller excess than this over a whole match is timing noise.
    const MIN_EXCESS: Duration = Duration::from_millis(100);
    let mut engines: Vec<_> = scoreboard.usage.iter().enumerate().filter(|(_, usage)| usage.moves > 0).collect();
    engines.sort_by(|one, other| one.1.seconds_per_move().total_cmp(&other.1.seconds_per_move()));
    let (&(quickest, min_stats), &(slowest, max_stats)) = engines.first().zip(engines.last())?;
    let (fast, slow) = (min_stats.seconds_per_move(), max_stats.seconds_per_move());
    let is_significant = slow >= MIN_RATIO * fast && (slow - fast) * max_stats.moves as f64 >= MIN_EXCESS.as_secs_f64();
    let [slowest, quickest] = [slowest, quickest].map(|engine| scoreboard.name(engine));
    is_significant.then(|| format!("unequal time: {slowest} used {slow:.4} s a move, and {quickest} {fast:.4} s"))
}

fn repeats(scoreboard: &Scoreboard) -> Option<String> {
    let count = Some(scoreboard.repeats()).filter(|&count| count > 0)?;
    let stalled = if scoreboard.is_stalled() { "; the SPRT gave up, and needs more openings" } else { "" };
    Some(format!(
        "{count} of {} games repeat an earlier one move for move, and their pairs are left out of the statistics{stalled}",
        scoreboard.played()
    ))
}
