//! Timeouts and output limits for the requests sent to an engine.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::fault::Fault;

/// No read blocks for longer than this.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A gap this long between two checks means that the runner itself was suspended, so the engine is not charged.
const SUSPENSION_GAP: Duration = Duration::from_millis(500);
/// The most that an engine may write in answer to one request.
const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 16 << 20;

/// Times one request, and cuts it off when the engine is late or floods, or the match is stopped.
pub struct Timer<'a> {
    stop: &'a AtomicBool,
    allowed: Duration,
    spent: Duration,
    last_check: Instant,
    lines: usize,
    bytes: usize,
}

impl<'a> Timer<'a> {
    pub fn start(allowed: Duration, stop: &'a AtomicBool) -> Self {
        Self { stop, allowed, spent: Duration::ZERO, last_check: Instant::now(), lines: 0, bytes: 0 }
    }

    /// A new timer for one step of the request, with the shorter of the two limits.
    pub fn capped_at(&self, allowed: Duration) -> Self {
        Self::start(allowed.min(self.allowed), self.stop)
    }

    /// The time spent up to the last check.
    pub fn spent(&self) -> Duration {
        self.spent
    }

    pub fn check(&mut self) -> Result<(), Fault> {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_check, now);
        if gap < SUSPENSION_GAP {
            self.spent += gap;
        }
        if self.stop.load(Ordering::Relaxed) {
            return Err(Fault::Stopped);
        }
        if self.spent > self.allowed { Err(Fault::Timeout(self.allowed)) } else { Ok(()) }
    }

    /// Counts a received line or message towards the flood limits, and checks the time.
    pub fn count_line(&mut self, bytes: usize) -> Result<(), Fault> {
        self.lines += 1;
        self.bytes += bytes;
        if self.lines > MAX_LINES || self.bytes > MAX_BYTES { Err(Fault::Flood) } else { self.check() }
    }
}

/// A reader that times out once every [`POLL_INTERVAL`] even while bytes keep coming, so that a line that never ends
/// cannot keep the caller from checking its timer.
pub struct PollingReader<R> {
    input: R,
    since: Instant,
}

impl<R> PollingReader<R> {
    pub fn new(input: R) -> Self {
        Self { input, since: Instant::now() }
    }
}

impl<R: Read> Read for PollingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since.elapsed() < POLL_INTERVAL {
            return self.input.read(buffer);
        }
        self.since = Instant::now();
        Err(io::ErrorKind::TimedOut.into())
    }
}

pub fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock)
}
