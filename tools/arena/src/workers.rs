//! Plays games concurrently. Each worker thread has its own engines, and the calling thread collects the results.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::config::ScheduledGame;
use crate::error::MatchError;
use crate::game::{self, EngineSlot};
use crate::openings::Openings;
use crate::record::GameRecord;
use crate::referee::Referee;

/// Plays until the schedule runs out, `stop` is set or something fails. `collect` gets every finished game.
pub fn run(
    workers: Vec<Vec<EngineSlot>>,
    schedule: impl Iterator<Item = ScheduledGame> + Send,
    (referee, openings): (Referee, &Openings),
    stop: &AtomicBool,
    mut collect: impl FnMut(&GameRecord) -> Result<(), MatchError>,
) -> Result<(), MatchError> {
    let schedule = Mutex::new(schedule);
    let next_game = || schedule.lock().ok()?.next().filter(|_| !stop.load(Ordering::Relaxed));
    // The channel has no buffer, so a worker starts no new game until its last one is being stored.
    let (sender, results) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        for mut slots in workers {
            let sender = sender.clone();
            scope.spawn(move || {
                while let Some(scheduled) = next_game() {
                    let idle = slots.iter_mut().enumerate().filter(|(engine, _)| !scheduled.engines.contains(engine));
                    idle.for_each(|(_, slot)| slot.shut_down());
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
            // The signal that stops the runner may have killed the engines too, so a fault then does not count.
            let is_caused_by_stop = |game: &GameRecord| game.ending.is_fault() && stop.load(Ordering::Relaxed);
            match result.and_then(|game| if is_caused_by_stop(&game) { Ok(()) } else { collect(&game) }) {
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
