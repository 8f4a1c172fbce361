//! Orders to a running search from other threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

/// A handle on one search. Clones share their state, and an order given before the search starts still counts.
#[derive(Clone, Debug, Default)]
pub struct Signals(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stopped: AtomicBool,
    pondering: Mutex<bool>,
    changed: Condvar,
}

impl Signals {
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search on the opponent's time: it ignores its time limits, and does not return, until
    /// [`ponder_hit`](Self::ponder_hit) or [`stop`](Self::stop).
    pub fn pondering() -> Self {
        Self(Arc::new(State { pondering: Mutex::new(true), ..State::default() }))
    }

    /// Ends the search, which returns the best move so far.
    pub fn stop(&self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.ponder_hit();
    }

    /// The opponent has played the expected move: the time limits run from now.
    pub fn ponder_hit(&self) {
        *self.0.pondering.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.0.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        *self.0.pondering.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns once the search is no longer on the opponent's time.
    pub fn wait_while_pondering(&self) {
        let pondering = self.0.pondering.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.0.changed.wait_while(pondering, |pondering| *pondering));
    }
}
