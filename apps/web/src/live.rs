//! The visitors that have a game in progress, each with a lock. The games themselves are in the database.

use std::sync::Arc;
use std::time::Instant;

use dashmap::DashMap;
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::limits::IDLE_TIME;
use crate::refusal::Refusal;
use crate::visitor::Visitor;

struct Seat {
    turn: Arc<Mutex<()>>,
    last_used: Instant,
}

/// A visitor has one lock for all of their games, so their replies and hints are searched one at a time.
pub struct Live {
    seats: DashMap<Visitor, Seat>,
    limit: usize,
}

impl Live {
    pub fn new(limit: usize) -> Self {
        Self { seats: DashMap::new(), limit }
    }

    /// Counts the visitor as live, and takes their lock once their earlier requests have ended.
    pub async fn take_turn(&self, player: Visitor) -> Result<OwnedMutexGuard<()>, Refusal> {
        if !self.seats.contains_key(&player) && self.seats.len() >= self.limit {
            return Err(Refusal::Full(self.limit));
        }
        let last_used = Instant::now();
        let turn = {
            let mut seat = self.seats.entry(player).or_insert_with(|| Seat { turn: Arc::default(), last_used });
            seat.last_used = last_used;
            Arc::clone(&seat.turn)
        };
        Ok(turn.lock_owned().await)
    }

    /// Waits for the visitor's move in progress, so that a page that was reloaded meanwhile shows it.
    pub async fn settle(&self, player: Visitor) {
        let turn = self.seats.get(&player).map(|seat| Arc::clone(&seat.turn));
        if let Some(turn) = turn {
            drop(turn.lock().await);
        }
    }

    /// Stops counting the visitor as live, unless a request of theirs is under way.
    pub fn leave(&self, player: Visitor) {
        self.seats.remove_if(&player, |_, seat| Arc::strong_count(&seat.turn) == 1);
    }

    pub fn sweep(&self, now: Instant) {
        self.seats.retain(|_, seat| now < seat.last_used + IDLE_TIME || Arc::strong_count(&seat.turn) > 1);
    }
}
