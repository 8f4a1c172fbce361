//! The progress of a count.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use damier_perft::PROGRESS_TOTAL;
use indicatif::ProgressBar;

use crate::terminal;

/// A progress bar that appears only once a count has run for half a second.
pub struct Progress {
    pub bar: ProgressBar,
    done: AtomicU64,
}

impl Progress {
    const PARTS: u64 = 1000;
    const DELAY: Duration = Duration::from_millis(500);

    pub fn new() -> Self {
        Self { bar: terminal::progress_bar(Self::PARTS, "parts"), done: AtomicU64::new(0) }
    }

    pub fn advance(&self, share: u64) {
        let done = self.done.fetch_add(share, Ordering::Relaxed) + share;
        if !self.bar.is_hidden() && self.bar.elapsed() > Self::DELAY {
            self.bar.set_position(done * Self::PARTS / PROGRESS_TOTAL);
        }
    }
}
