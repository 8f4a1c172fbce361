//! The visitors that have a game in progress, each with a lock. The games themselves are in the database.

use std::sync::Arc;
use std::time::Instant;

use dashmap::DashMap;
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::error::ApiError;
use crate::limits::IDLE_TIME;
use crate::visitor::Visitor;

struct VisitorLock {
    mutex: Arc<Mutex<()>>,
    last_used: Instant,
}

/// A visitor has one lock for all of their games, so their replies and hints are searched one at a time.
pub struct LiveVisitors {
    locks: DashMap<Visitor, VisitorLock>,
    limit: usize,
}

impl LiveVisitors {
    pub fn new(limit: usize) -> Self {
        Self { locks: DashMap::new(), limit }
    }

    /// Counts the visitor as live, and takes their lock once their earlier requests have ended.
    pub async fn lock(&self, visitor: Visitor) -> Result<OwnedMutexGuard<()>, ApiError> {
        if !self.locks.contains_key(&visitor) && self.locks.len() >= self.limit {
            return Err(ApiError::Full(self.limit));
        }
        let last_used = Instant::now();
        let mutex = {
            let mut lock =
                self.locks.entry(visitor).or_insert_with(|| VisitorLock { mutex: Arc::default(), last_used });
            lock.last_used = last_used;
            Arc::clone(&lock.mutex)
        };
        Ok(mutex.lock_owned().await)
    }

    /// Waits for the visitor's move in progress, so that a page that was reloaded meanwhile shows it.
    pub async fn wait_until_idle(&self, visitor: Visitor) {
        let mutex = self.locks.get(&visitor).map(|lock| Arc::clone(&lock.mutex));
        if let Some(mutex) = mutex {
            drop(mutex.lock().await);
        }
    }

    /// Stops counting the visitor as live, unless a request of theirs is under way.
    pub fn remove(&self, visitor: Visitor) {
        self.locks.remove_if(&visitor, |_, lock| Arc::strong_count(&lock.mutex) == 1);
    }

    pub fn sweep(&self, now: Instant) {
        self.locks.retain(|_, lock| now < lock.last_used + IDLE_TIME || Arc::strong_count(&lock.mutex) > 1);
    }
}
