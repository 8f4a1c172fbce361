//! The engine's lines on their way to the client.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use damier_protocol::hub::{Dialect, Reply};
use web_time::Instant;

/// Writes whole lines for any thread. After a failure it writes no more, and keeps the error for
/// [`check`](Self::check).
pub struct Output<W> {
    state: Mutex<State<W>>,
    dialect: Dialect,
    /// Whether the client has yet to read some of what was written.
    has_backlog: fn() -> bool,
}

struct State<W> {
    out: W,
    failure: Option<io::Error>,
    /// The last wait for the client to read timed out, so the next line does not wait again.
    is_client_behind: bool,
}

impl<W: Write> Output<W> {
    pub fn new(out: W, dialect: Dialect, has_backlog: fn() -> bool) -> Self {
        Self { state: Mutex::new(State { out, failure: None, is_client_behind: false }), dialect, has_backlog }
    }

    pub fn send(&self, reply: &Reply) {
        let state = &mut *self.lock();
        if state.failure.is_none() {
            let written = state.out.write_all(self.dialect.write_reply(reply).as_bytes());
            state.failure = written.and_then(|()| state.out.flush()).err();
        }
    }

    /// Sends the line that a client is waiting for, once it has read those before it or `timeout` has run out.
    /// py-draughts overlooks a line that it reads together with another, until one more arrives.
    pub fn send_when_read(&self, reply: &Reply, timeout: Duration) {
        const POLL_INTERVAL: Duration = Duration::from_micros(200);
        let (start, timeout) = (Instant::now(), if self.lock().is_client_behind { Duration::ZERO } else { timeout });
        let mut has_backlog = (self.has_backlog)();
        while has_backlog && start.elapsed() < timeout {
            std::thread::sleep((start.elapsed() / 4).min(POLL_INTERVAL));
            has_backlog = (self.has_backlog)();
        }
        self.lock().is_client_behind = has_backlog;
        self.send(reply);
    }

    pub fn has_failed(&self) -> bool {
        self.lock().failure.is_some()
    }

    pub fn check(&self) -> io::Result<()> {
        self.lock().failure.take().map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, State<W>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
