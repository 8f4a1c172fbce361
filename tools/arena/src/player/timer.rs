//! Waiting for an engine: never for long, never for ever.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::fault::Fault;

/// No read blocks for longer than this.
pub const SLICE: Duration = Duration::from_millis(50);
/// A gap this long between two looks at the time means that the runner itself was suspended.
const SUSPENSION: Duration = Duration::from_millis(500);
/// The most that an engine may write in answer to one request.
const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 16 << 20;

/// Times one request, and cuts it off when the engine is late or floods, or the match is stopped.
pub struct Timer<'a> {
    stop: &'a AtomicBool,
    allowed: Duration,
    spent: Duration,
    last_look: Instant,
    lines: usize,
    bytes: usize,
}

impl<'a> Timer<'a> {
    pub fn start(allowed: Duration, stop: &'a AtomicBool) -> Self {
        Self { stop, allowed, spent: Duration::ZERO, last_look: Instant::now(), lines: 0, bytes: 0 }
    }

    /// A new timer for a step that takes less time.
    pub fn within(&self, allowed: Duration) -> Self {
        Self::start(allowed.min(self.allowed), self.stop)
    }

    /// Up to the last check.
    pub fn spent(&self) -> Duration {
        self.spent
    }

    pub fn check(&mut self) -> Result<(), Fault> {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_look, now);
        if gap < SUSPENSION {
            self.spent += gap;
        }
        if self.stop.load(Ordering::Relaxed) {
            return Err(Fault::Stopped);
        }
        if self.spent > self.allowed { Err(Fault::Late(self.allowed)) } else { Ok(()) }
    }

    /// Counts a line or message of this length.
    pub fn heard(&mut self, bytes: usize) -> Result<(), Fault> {
        self.lines += 1;
        self.bytes += bytes;
        if self.lines > MAX_LINES || self.bytes > MAX_BYTES { Err(Fault::Flood) } else { self.check() }
    }
}

/// Times out once a slice even while bytes keep coming, so that a line that never ends cannot hold its reader.
pub struct Sliced<R> {
    input: R,
    since: Instant,
}

impl<R> Sliced<R> {
    pub fn new(input: R) -> Self {
        Self { input, since: Instant::now() }
    }
}

impl<R: Read> Read for Sliced<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since.elapsed() < SLICE {
            return self.input.read(buffer);
        }
        self.since = Instant::now();
        Err(io::ErrorKind::TimedOut.into())
    }
}

pub fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock)
}
