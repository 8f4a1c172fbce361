//! Processes many games in parallel, and delivers the results in the order of the games.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;

use damier_engine::{Engine, Signals};

/// How many finished games, per engine, may wait for an earlier game that is still being processed.
const GAMES_AHEAD: usize = 8;

/// A channel that will receive the result of one game.
type Slot<T, E> = Receiver<Result<T, E>>;

/// Runs `work` on each game, with one thread per engine. An engine is cleared before each game, so results do not
/// depend on the number of engines. The first error from `games` or `deliver` stops `signals` and ends the run.
pub fn map_in_order<G, T: Send, E: Send>(
    engines: Vec<Engine>,
    signals: &Signals,
    games: impl Iterator<Item = Result<G, E>> + Send,
    work: impl Fn(&mut Engine, G) -> T + Sync,
    mut deliver: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (queue, slots) = mpsc::sync_channel::<Slot<T, E>>(GAMES_AHEAD * engines.len());
    let (games, work) = (&Mutex::new(games.fuse()), &work);
    thread::scope(|scope| {
        for (engine, queue) in engines.into_iter().zip(std::iter::repeat(queue)) {
            scope.spawn(move || worker_loop(engine, games, work, &queue));
        }
        let mut results = slots.into_iter().map_while(|slot| slot.recv().ok());
        results.try_for_each(|result| deliver(result?)).inspect_err(|_| signals.stop())
    })
}

fn worker_loop<G, T, E>(
    mut engine: Engine,
    games: &Mutex<impl Iterator<Item = Result<G, E>>>,
    work: impl Fn(&mut Engine, G) -> T,
    queue: &SyncSender<Slot<T, E>>,
) {
    loop {
        let (result, slot) = mpsc::sync_channel(1);
        // Taking a game and queueing its slot under one lock keeps the order.
        let mut games = games.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(game) = games.next().filter(|_| queue.send(slot).is_ok()) else { return };
        drop(games);
        engine.new_game();
        // Sending fails only if the run has already ended with an error.
        let _ = result.send(game.map(|game| work(&mut engine, game)));
    }
}
