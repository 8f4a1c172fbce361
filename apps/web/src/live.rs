//! The browsers that have a game going. The games themselves are in the database.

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

/// A browser has one seat, whichever of its games it plays, so it holds at most one place in the search queue.
pub struct Live {
    seats: DashMap<Visitor, Seat>,
    limit: usize,
}

impl Live {
    pub fn new(limit: usize) -> Self {
        Self { seats: DashMap::new(), limit }
    }

    /// Seats the player, and waits for the player's earlier requests to end.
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

    /// Waits for a move that is being answered, so that a page reloaded meanwhile shows it.
    pub async fn settle(&self, player: Visitor) {
        let turn = self.seats.get(&player).map(|seat| Arc::clone(&seat.turn));
        if let Some(turn) = turn {
            drop(turn.lock().await);
        }
    }

    /// Frees the player's seat, unless a request of theirs is under way.
    pub fn leave(&self, player: Visitor) {
        self.seats.remove_if(&player, |_, seat| Arc::strong_count(&seat.turn) == 1);
    }

    pub fn sweep(&self, now: Instant) {
        self.seats.retain(|_, seat| now < seat.last_used + IDLE_TIME || Arc::strong_count(&seat.turn) > 1);
    }
}
