//! The state that all request handlers share.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Instant;

use chrono::NaiveDate;
use damier_board::{Game, Rules};
use damier_engine::Player;
use tokio::sync::Semaphore;

use crate::collections::Collections;
use crate::editing::OpenTrees;
use crate::error::ApiError;
use crate::guard::Client;
use crate::live::LiveVisitors;
use crate::rate_limit::Limiter;
use crate::search_pool::SearchPool;
use crate::store::Store;
use crate::visitor::Visitor;

/// Other games reach a ranked game's first positions by chance, so up to this ply only the last position is compared.
const COMMON_PLIES: usize = 8;

pub struct App {
    pub store: Store,
    pub search_pool: SearchPool<Player>,
    pub engine: damier_engine::Config,
    pub rules: Rules,
    pub live: LiveVisitors,
    pub visitor_requests: Limiter<Visitor>,
    pub address_requests: Limiter<IpAddr>,
    pub address_new_games: Limiter<IpAddr>,
    pub address_reviews: Limiter<IpAddr>,
    pub address_storage: Limiter<IpAddr>,
    pub address_searches: Limiter<IpAddr>,
    pub collections: Collections,
    pub reviews: Arc<Semaphore>,
    pub analyses: Arc<Semaphore>,
    pub open_trees: OpenTrees,
    pub large_bodies: Semaphore,
    pub proxies: usize,
    /// Whether only this machine can reach the server.
    pub is_private: bool,
    pub today: Box<dyn Fn() -> NaiveDate + Send + Sync>,
}

impl App {
    /// Drops the locks and rate-limit entries of idle clients.
    pub fn sweep(&self) {
        self.live.sweep(Instant::now());
        self.visitor_requests.sweep();
        self.address_requests.sweep();
        self.address_new_games.sweep();
        self.address_reviews.sweep();
        self.address_storage.sweep();
        self.address_searches.sweep();
    }

    pub fn charge_storage(&self, client: Client, bytes: usize) -> Result<(), ApiError> {
        self.address_storage.admit_many(&client.address, NonZeroU32::MIN.saturating_add((bytes / 1024) as u32))
    }

    /// Whether `game` reaches the position that the visitor now faces in an unfinished ranked game.
    pub async fn is_ranked_game(&self, visitor: Visitor, game: &Game) -> Result<bool, ApiError> {
        let ranked = self.store.latest_ranked_games(visitor.fingerprint()).await?;
        let mut open = ranked.iter().map(|record| &record.contest).filter(|contest| contest.ending().is_none());
        Ok(open.any(|contest| match (contest.game().moves().len(), contest.game().position()) {
            (0, _) => false,
            (..=COMMON_PLIES, faced) => game.position() == faced,
            (_, faced) => game.positions().contains(faced),
        }))
    }

    /// Refuses any engine help (hint, analysis, review) with the visitor's unfinished ranked game.
    pub async fn check_no_ranked_game(&self, visitor: Visitor, game: &Game) -> Result<(), ApiError> {
        if self.is_ranked_game(visitor, game).await? { Err(ApiError::RankedGameOpen) } else { Ok(()) }
    }
}
