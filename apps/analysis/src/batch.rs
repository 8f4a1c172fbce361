//! Works on many games side by side, and hands the results on in their order.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;

use damier_engine::{Engine, Signals};

/// For each engine, so many finished games may wait for a slower one before them.
const GAMES_AHEAD: usize = 8;

/// Where the result of one game will appear.
type Slot<T, E> = Receiver<Result<T, E>>;

/// Each engine takes a game at a time and starts it afresh, so no result depends on how many engines there are. The
/// first error of `games` or `deliver` stops `signals` and ends the run.
pub fn side_by_side<G, T: Send, E: Send>(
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
            scope.spawn(move || serve(engine, games, work, &queue));
        }
        let mut results = slots.into_iter().map_while(|slot| slot.recv().ok());
        results.try_for_each(|result| deliver(result?)).inspect_err(|_| signals.stop())
    })
}

fn serve<G, T, E>(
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
        // Nobody receives it if the run has failed.
        let _ = result.send(game.map(|game| work(&mut engine, game)));
    }
}
