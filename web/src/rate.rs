//! Request rates, by the generic cell rate algorithm: one instant for each client.

use std::hash::Hash;
use std::time::{Duration, Instant};

use dashmap::DashMap;

/// `burst` requests at once, and then one for each `interval`.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    pub interval: Duration,
}

pub struct Limiter<K> {
    rate: Rate,
    /// When each client will have its whole burst again.
    rested_at: DashMap<K, Instant>,
}

impl<K: Hash + Eq> Limiter<K> {
    /// Beyond this many clients, new ones go uncounted until the next sweep.
    const CLIENTS: usize = 100_000;

    pub fn new(rate: Rate) -> Self {
        Self { rate, rested_at: DashMap::new() }
    }

    pub fn admits(&self, client: K, now: Instant) -> bool {
        if !self.rested_at.contains_key(&client) && self.rested_at.len() >= Self::CLIENTS {
            return true;
        }
        let mut rested_at = self.rested_at.entry(client).or_insert(now);
        let later = now.max(*rested_at) + self.rate.interval;
        let admitted = later <= now + self.rate.interval * self.rate.burst;
        if admitted {
            *rested_at = later;
        }
        admitted
    }

    pub fn sweep(&self, now: Instant) {
        self.rested_at.retain(|_, rested_at| *rested_at > now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_gets_its_burst_and_then_the_steady_rate() {
        let second = Duration::from_secs(1);
        let (limiter, start) = (Limiter::new(Rate { burst: 3, interval: second }), Instant::now());
        let admitted = |client, now| (0..10).filter(|_| limiter.admits(client, now)).count();
        assert_eq!(admitted('a', start), 3);
        assert_eq!(admitted('b', start), 3);
        assert_eq!(admitted('a', start + 2 * second), 2);
        limiter.sweep(start + 4 * second);
        assert_eq!(limiter.rested_at.len(), 1);
        assert_eq!(admitted('a', start + 60 * second), 3);
    }
}
