//! Ending a search early.

use damier_engine::Signals;

/// An order to end a search. Clones share it, and once it is given it stays given.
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
    /// An order that is not given yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// An order that gives itself when `is_due` says so. The searching thread asks thousands of times a second.
    pub fn when(is_due: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let watch = move |signals: &Signals| {
            if is_due() {
                signals.stop();
            }
        };
        Self { signals: Signals::new().watched_by(watch) }
    }

    /// Gives the order, from any thread.
    pub fn stop(&self) {
        self.signals.stop();
    }
}
