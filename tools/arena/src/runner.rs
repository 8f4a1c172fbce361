//! Plays games side by side. Each worker has its own engines, and one thread takes in the results.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::error::MatchError;
use crate::game::{self, EngineSlot};
use crate::openings::Openings;
use crate::plan::ScheduledGame;
use crate::record::GameRecord;
use crate::referee::Referee;

/// Plays until the schedule run out, `stop` is raised or something fails. `collect` gets every finished game.
pub fn run(
    workers: Vec<Vec<EngineSlot>>,
    schedule: impl Iterator<Item = ScheduledGame> + Send,
    (referee, openings): (Referee, &Openings),
    stop: &AtomicBool,
    mut collect: impl FnMut(&GameRecord) -> Result<(), MatchError>,
) -> Result<(), MatchError> {
    let schedule = Mutex::new(schedule);
    let next_game = || schedule.lock().ok()?.next().filter(|_| !stop.load(Ordering::Relaxed));
    // With no room in the channel, a worker cannot run ahead of the disk.
    let (sender, results) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        for mut slots in workers {
            let sender = sender.clone();
            scope.spawn(move || {
                while let Some(scheduled) = next_game() {
                    let idle = slots.iter_mut().enumerate().filter(|(engine, _)| !scheduled.engines.contains(engine));
                    idle.for_each(|(_, slot)| slot.rest());
                    if sender.send(game::play(referee, scheduled, openings.get(scheduled.opening), &mut slots)).is_err()
                    {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let mut failure = None;
        for result in results {
            // What stops the runner may have killed the engines too, and that is no fault of theirs.
            let is_collateral = |game: &GameRecord| game.ending.is_fault() && stop.load(Ordering::Relaxed);
            match result.and_then(|game| if is_collateral(&game) { Ok(()) } else { collect(&game) }) {
                Ok(()) | Err(MatchError::Interrupted) => {}
                Err(error) => {
                    stop.store(true, Ordering::Relaxed);
                    failure.get_or_insert(error);
                }
            }
        }
        failure.map_or(Ok(()), Err)
    })
}
