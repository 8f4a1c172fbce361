//! Rate limiting for each client.

use std::hash::Hash;
use std::num::NonZeroU32;
use std::time::Duration;

use governor::{DefaultKeyedRateLimiter, Quota};

use crate::error::ApiError;

/// A rate limit: `burst` requests at once, and then one for each `interval`.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    pub interval: Duration,
}

pub struct Limiter<K: Hash + Eq + Clone>(DefaultKeyedRateLimiter<K>);

impl<K: Hash + Eq + Clone> Limiter<K> {
    pub fn new(rate: Rate) -> Self {
        let (quota, burst) = Quota::with_period(rate.interval).zip(NonZeroU32::new(rate.burst)).expect("no rate is 0");
        Self(DefaultKeyedRateLimiter::keyed(quota.allow_burst(burst)))
    }

    pub fn admit(&self, client: &K) -> Result<(), ApiError> {
        self.admit_many(client, NonZeroU32::MIN)
    }

    pub fn admit_many(&self, client: &K, count: NonZeroU32) -> Result<(), ApiError> {
        if matches!(self.0.check_key_n(client, count), Ok(Ok(()))) { Ok(()) } else { Err(ApiError::TooFast) }
    }

    /// Drops the entries of clients whose quota is full again.
    pub fn sweep(&self) {
        self.0.retain_recent();
        self.0.shrink_to_fit();
    }
}
