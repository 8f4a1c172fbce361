//! Runs long work without the GIL, so that other threads can run, and still lets Ctrl-C stop it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use damier_api::Stop;
use pyo3::prelude::*;

use crate::convert::value_error;

/// Polling is this rare because each poll may wait 5 ms for the GIL.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub struct Interrupt {
    raised: Arc<OnceLock<PyErr>>,
}

impl Interrupt {
    /// Runs `work` without the GIL. A signal handler's exception, or the setting of `event`, stops it.
    pub fn run<T: Send>(
        py: Python,
        event: Option<Bound<PyAny>>,
        work: impl FnOnce(&Self, &Stop) -> Result<T, damier_api::Error> + Send,
    ) -> PyResult<T> {
        let is_set = event.map(|event| event.getattr("is_set").map(Bound::unbind)).transpose()?;
        let (interrupt, last_poll) = (Self::default(), Mutex::new(Instant::now()));
        let watcher = interrupt.clone();
        let stop = Stop::when(move || {
            let mut last_poll = last_poll.lock().unwrap_or_else(PoisonError::into_inner);
            if last_poll.elapsed() < POLL_INTERVAL {
                return watcher.raised.get().is_some();
            }
            let should_stop = watcher.call(|py| {
                py.check_signals()?;
                is_set.as_ref().map_or(Ok(false), |is_set| is_set.bind(py).call0()?.is_truthy())
            });
            *last_poll = Instant::now();
            should_stop.unwrap_or(true)
        });
        let result = py.detach(|| work(&interrupt, &stop));
        interrupt.raised.get().map_or_else(|| result.map_err(value_error), |error| Err(error.clone_ref(py)))
    }

    /// Calls Python from inside the work. The first exception stops the work, and is raised in place of its result.
    pub fn call<T>(&self, python: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        if self.raised.get().is_some() {
            return None;
        }
        // Attaching can fail, since a daemon thread may outlive the interpreter.
        Python::try_attach(python)?.map_err(|error| self.raised.set(error)).ok()
    }
}
