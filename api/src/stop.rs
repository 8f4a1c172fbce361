//! Ending a search early.

use damier_engine::Signals;

/// A signal to end a search. Clones share it, and once it is set it stays set.
///
/// ```
/// use damier_api::{Engine, Game, Search, Stop};
///
/// let (mut engine, stop) = (Engine::new()?, Stop::new());
/// let button = stop.clone();
/// std::thread::spawn(move || button.stop());
/// let report = engine.search_until(&Game::default(), &Search::new(), &stop, |_| {})?;
/// assert!(report.best().is_some());
/// # Ok::<(), damier_api::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop {
    pub(crate) signals: Signals,
}

impl Stop {
    /// A signal that is not set yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A signal that is set as soon as `is_due` returns true. The searching thread calls it thousands of times a
    /// second.
    pub fn when(is_due: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let watch = move |signals: &Signals| {
            if is_due() {
                signals.stop();
            }
        };
        Self { signals: Signals::new().watched_by(watch) }
    }

    /// Sets the signal, from any thread.
    pub fn stop(&self) {
        self.signals.stop();
    }
}
