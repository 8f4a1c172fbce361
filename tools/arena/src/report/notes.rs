//! What a reader must know before trusting the figures.

use std::time::Duration;

use crate::limits::Seconds;
use crate::plan::EngineConfig;
use crate::scoreboard::Scoreboard;

/// Those that the settings alone give rise to, and so can be told before the first game.
pub fn notes_on_settings(board: &Scoreboard) -> Vec<String> {
    let engines = &board.plan.engines;
    unequal_limits(engines).into_iter().chain(engines.iter().filter_map(misread_move_time)).collect()
}

pub fn notes(board: &Scoreboard) -> Vec<String> {
    notes_on_settings(board).into_iter().chain(unequal_time(board)).chain(repeats(board)).collect()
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

fn unequal_time(board: &Scoreboard) -> Option<String> {
    const CLEAR_RATIO: f64 = 1.2;
    // Less than this over a whole match is the machine's noise.
    const CLEAR_EXCESS: Duration = Duration::from_millis(100);
    let mut engines: Vec<_> = board.usage.iter().enumerate().filter(|(_, usage)| usage.moves > 0).collect();
    engines.sort_by(|one, other| one.1.seconds_a_move().total_cmp(&other.1.seconds_a_move()));
    let (&(quickest, least), &(slowest, most)) = engines.first().zip(engines.last())?;
    let (fast, slow) = (least.seconds_a_move(), most.seconds_a_move());
    let is_clear = slow >= CLEAR_RATIO * fast && (slow - fast) * most.moves as f64 >= CLEAR_EXCESS.as_secs_f64();
    let [slowest, quickest] = [slowest, quickest].map(|engine| board.name(engine));
    is_clear.then(|| format!("unequal time: {slowest} used {slow:.4} s a move, and {quickest} {fast:.4} s"))
}

fn repeats(board: &Scoreboard) -> Option<String> {
    let count = Some(board.repeats()).filter(|&count| count > 0)?;
    let stalled = if board.is_stalled() { "; the SPRT gave up, and needs more openings" } else { "" };
    Some(format!(
        "{count} of {} games repeat an earlier one move for move, and their pairs are left out of the statistics{stalled}",
        board.played()
    ))
}
