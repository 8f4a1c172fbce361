//! Stop and ponder-hit signals to a running search.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

/// A handle on one search. Clones share their state, and a signal given before the search starts still counts.
#[derive(Clone, Default)]
pub struct Signals {
    state: Arc<State>,
    watch: Option<Arc<Watch>>,
}

type Watch = dyn Fn(&Signals) + Send + Sync;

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
        Self { state: Arc::new(State { pondering: Mutex::new(true), ..State::default() }), watch: None }
    }

    /// For a host with one thread, such as WebAssembly: the search calls `watch` whenever it polls for signals, and
    /// `watch` can give them. It must not call [`is_stopped`](Self::is_stopped).
    pub fn watched_by(self, watch: impl Fn(&Self) + Send + Sync + 'static) -> Self {
        Self { watch: Some(Arc::new(watch)), ..self }
    }

    /// Ends the search, which returns the best move so far.
    pub fn stop(&self) {
        self.state.stopped.store(true, Ordering::Relaxed);
        self.ponder_hit();
    }

    /// The opponent has played the expected move: the time limits run from now.
    pub fn ponder_hit(&self) {
        *self.state.pondering.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.state.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.watch.iter().for_each(|watch| watch(self));
        self.state.stopped.load(Ordering::Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        *self.state.pondering.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns once the search is no longer on the opponent's time.
    pub fn wait_while_pondering(&self) {
        while let Some(watch) = self.watch.as_ref().filter(|_| self.is_pondering()) {
            watch(self);
        }
        let pondering = self.state.pondering.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.state.changed.wait_while(pondering, |pondering| *pondering));
    }
}

impl fmt::Debug for Signals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
