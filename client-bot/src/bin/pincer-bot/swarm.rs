//! What the bots of one run share.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use pincer_protocol::message::Welcome;
use pincer_protocol::{DecodeError, EntityId};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep_until};

use crate::connection_stats::{ConnectionStats, FailureKind, JoinKind};
use crate::game::Game;
use crate::metrics::Metrics;
use crate::options::Options;
use crate::private_rooms::PrivateRooms;
use crate::rng::Rng;
use crate::tokens::TokenStore;

/// Handshakes under way at once: below the usual listen backlog of 128.
const MAX_JOINING: usize = 100;
/// How often a bot that waits looks whether the run is over.
const POLL_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct Swarm {
    pub(crate) options: Arc<Options>,
    /// How many have heroes. The spectators are numbered after them.
    pub(crate) size: u32,
    pub(crate) tokens: Arc<TokenStore>,
    pub(crate) private_rooms: PrivateRooms,
    pub(crate) joining: Semaphore,
    /// Set if a join finds no server before any has succeeded, so that the rest need not try.
    pub(crate) unreachable: OnceLock<String>,
    over: AtomicBool,
    stats: Mutex<ConnectionStats>,
    pub(crate) stats_changed: Notify,
    /// Several, so that threads seldom wait for each other.
    shards: Vec<Mutex<Metrics>>,
    last_game: Mutex<Option<Arc<Game>>>,
    /// The room and the hero that each bot had last, for spectators to watch.
    locations: Mutex<BTreeMap<u32, (String, EntityId)>>,
}

impl Swarm {
    pub(crate) fn new(
        options: Arc<Options>,
        tokens: Arc<TokenStore>,
        size: u32,
        start: Instant,
    ) -> Self {
        Self {
            size,
            tokens,
            private_rooms: PrivateRooms::default(),
            joining: Semaphore::new(MAX_JOINING),
            unreachable: OnceLock::new(),
            over: AtomicBool::new(false),
            stats: Mutex::new(ConnectionStats::new(start)),
            stats_changed: Notify::new(),
            shards: (0..2 * options.threads() - 1).map(|_| Mutex::default()).collect(),
            last_game: Mutex::new(None),
            locations: Mutex::default(),
            options,
        }
    }

    pub(crate) fn stop(&self) {
        self.over.store(true, Ordering::Relaxed);
    }

    /// Bots look at this whenever they wake, which is at least once a tick.
    pub(crate) fn is_over(&self) -> bool {
        self.over.load(Ordering::Relaxed)
    }

    /// Sleeps until `end`, or until the run is over.
    pub(crate) async fn sleep_until(&self, end: Instant) {
        while Instant::now() < end && !self.is_over() {
            sleep_until(end.min(Instant::now() + POLL_EVERY)).await;
        }
    }

    /// Counts a bot as kept waiting, from now until this is dropped or the run is over.
    pub(crate) async fn count_wait(&self, bot: u32) -> Infallible {
        let since = Instant::now();
        while !self.is_over() {
            self.metrics(bot).waited(since.elapsed());
            sleep_until(Instant::now() + POLL_EVERY).await;
        }
        std::future::pending().await
    }

    pub(crate) fn size_with_spectators(&self) -> u32 {
        self.size + self.options.spectators
    }

    pub(crate) fn is_spectator(&self, bot: u32) -> bool {
        bot >= self.size
    }

    pub(crate) fn name_of(&self, bot: u32) -> String {
        match bot.checked_sub(self.size) {
            Some(spectator) => format!("spectator-{}", spectator + 1),
            None => format!("bot-{}", bot + 1),
        }
    }

    /// The room of a bot that is picked at random.
    pub(crate) fn some_room(&self, rng: &mut Rng) -> Option<String> {
        let locations = self.locations.lock();
        locations.values().nth(rng.below(locations.len())).map(|(room, _)| room.clone())
    }

    pub(crate) fn hero_in(&self, room: &str) -> Option<EntityId> {
        self.locations.lock().values().find(|(its, _)| its == room).map(|&(_, hero)| hero)
    }

    pub(crate) fn stats(&self) -> MutexGuard<'_, ConnectionStats> {
        self.stats.lock()
    }

    pub(crate) fn metrics(&self, bot: u32) -> MutexGuard<'_, Metrics> {
        self.shards[bot as usize % self.shards.len()].lock()
    }

    /// All that has been counted since the last call.
    pub(crate) fn take_metrics(&self) -> Metrics {
        let mut total = Metrics::default();
        for metrics in &self.shards {
            let taken = std::mem::take(&mut *metrics.lock());
            total.add(&taken);
        }
        total
    }

    pub(crate) fn joined(
        &self,
        bot: u32,
        kind: JoinKind,
        asked: Instant,
        room: &str,
        was_redirected: bool,
    ) {
        let mut stats = self.stats();
        stats.joined(Instant::now(), kind, self.is_spectator(bot));
        stats.reconnecting.remove(&bot);
        stats.join_times.record(asked.elapsed());
        stats.count.redirects += u64::from(was_redirected);
        if kind == JoinKind::First {
            stats.rooms.insert(room.to_owned());
        }
        self.stats_changed.notify_one();
    }

    /// Notes who and where a welcome says that a bot is.
    pub(crate) fn welcomed(&self, bot: u32, welcome: &Welcome) {
        if self.tokens.note(self.name_of(bot), welcome) {
            self.stats().count.changed_players += 1;
        }
        if let Some(hero) = welcome.hero {
            self.locations.lock().insert(bot, (welcome.room.clone(), hero));
        }
    }

    pub(crate) fn ended(&self, bot: u32, kind: FailureKind, cause: &str) {
        self.stats().reconnecting.remove(&bot);
        self.stats().ended(kind, cause);
        self.stats_changed.notify_one();
    }

    pub(crate) fn tick_rate(&self) -> Option<u32> {
        self.last_game.lock().as_ref().map(|game| game.tick_rate)
    }

    pub(crate) fn game(&self, welcome: &Welcome) -> Result<Arc<Game>, DecodeError> {
        let mut last = self.last_game.lock();
        match &*last {
            Some(game) if game.is_same(welcome) => Ok(Arc::clone(game)),
            _ => Ok(Arc::clone(last.insert(Arc::new(Game::new(welcome)?)))),
        }
    }
}
