//! What all requests share.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use chrono::NaiveDate;
use damier_play::level::Computer;
use tokio::sync::Semaphore;

use crate::live::Live;
use crate::player::Player;
use crate::rate::Limiter;
use crate::searchers::Searchers;
use crate::store::Store;

pub struct App {
    pub store: Store,
    pub searchers: Searchers<Computer>,
    pub live: Live,
    pub player_requests: Limiter<Player>,
    pub address_requests: Limiter<IpAddr>,
    pub address_new_games: Limiter<IpAddr>,
    pub address_reviews: Limiter<IpAddr>,
    pub reviews: Arc<Semaphore>,
    pub proxies: usize,
    pub today: Box<dyn Fn() -> NaiveDate + Send + Sync>,
}

impl App {
    /// Forgets the clients that have gone quiet.
    pub fn sweep(&self) {
        let now = Instant::now();
        self.live.sweep(now);
        self.player_requests.sweep(now);
        self.address_requests.sweep(now);
        self.address_new_games.sweep(now);
        self.address_reviews.sweep(now);
    }
}
