//! Reviews the games of a file side by side, and hands them on in their order.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;

use damier_engine::{Engine, Signals};
use damier_protocol::pdn::{Entry, Record};

use crate::{Cancelled, Effort, Review, Reviewer};

/// For each engine, so many finished games may wait for a slower one before them.
const GAMES_AHEAD: usize = 8;

pub struct Batch<'a> {
    /// `None` gives each game [`Effort::for_game`].
    pub effort: Option<Effort>,
    /// Once stopped, the games that are left pass through with no review.
    pub signals: &'a Signals,
    /// Called after each ply, from any thread.
    pub on_ply: &'a (dyn Fn() + Sync),
}

pub struct Reviewed {
    pub entry: Entry,
    /// There is none for a bad game, or after a stop.
    pub review: Option<Review>,
}

/// Where one game will appear.
type Slot<E> = Receiver<Result<Reviewed, E>>;

impl Batch<'_> {
    /// Each engine takes a game at a time. The first error of `entries` or `deliver` ends the run.
    pub fn run<E: Send>(
        &self,
        engines: Vec<Engine>,
        entries: impl Iterator<Item = Result<Entry, E>> + Send,
        mut deliver: impl FnMut(Reviewed) -> Result<(), E>,
    ) -> Result<(), E> {
        let (queue, slots) = mpsc::sync_channel::<Slot<E>>(GAMES_AHEAD * engines.len());
        let entries = &Mutex::new(entries.fuse());
        thread::scope(|scope| {
            for (engine, queue) in engines.into_iter().zip(std::iter::repeat(queue)) {
                scope.spawn(move || self.work(engine, entries, &queue));
            }
            let mut games = slots.into_iter().map_while(|slot| slot.recv().ok());
            games.try_for_each(|game| deliver(game?)).inspect_err(|_| self.signals.stop())
        })
    }

    fn work<E>(
        &self,
        mut engine: Engine,
        entries: &Mutex<impl Iterator<Item = Result<Entry, E>>>,
        queue: &SyncSender<Slot<E>>,
    ) {
        loop {
            let (result, slot) = mpsc::sync_channel(1);
            // Taking a game and queueing its slot under one lock keeps the order.
            let mut entries = entries.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(entry) = entries.next().filter(|_| queue.send(slot).is_ok()) else { return };
            drop(entries);
            // Nobody receives it if the run has failed.
            let _ = result.send(entry.map(|entry| {
                let review = entry.record.as_ref().ok().and_then(|record| self.review(&mut engine, record).ok());
                Reviewed { entry, review }
            }));
        }
    }

    fn review(&self, engine: &mut Engine, record: &Record) -> Result<Review, Cancelled> {
        if self.signals.is_stopped() {
            return Err(Cancelled);
        }
        engine.new_game();
        let effort = self.effort.unwrap_or_else(|| Effort::for_game(record.main.plies.len()));
        let mut moves = Vec::new();
        for (number, game) in record.numbered_stretches() {
            let mut reviewer = Reviewer::new(&game, effort).numbered_from(number);
            while reviewer.steps_left() > 0 {
                reviewer.step(engine, self.signals)?;
                if reviewer.steps_left() > 0 {
                    (self.on_ply)();
                }
            }
            moves.append(&mut reviewer.review().moves);
        }
        Ok(Review::new(moves))
    }
}
